/** Each peer's ban, hang-ups and budget. */
@Internal
@NullMarked
package io.garblekit.store.peers;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
