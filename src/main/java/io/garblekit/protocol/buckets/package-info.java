/** Not API. => */
@Internal
@NullMarked
package io.garblekit.protocol.buckets;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
