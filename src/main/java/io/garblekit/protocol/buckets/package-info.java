/** What the protocols that cut a batch of circuits into buckets have in common. */
@Internal
@NullMarked
package io.garblekit.protocol.buckets;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
