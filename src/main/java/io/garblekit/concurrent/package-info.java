/** The threads that a party, a network or a store owns. */
@Internal
@NullMarked
package io.garblekit.concurrent;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
