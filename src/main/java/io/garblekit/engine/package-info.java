/** Runs one party of a connection: sets it up, takes its calls in order, and ends it. */
@Internal
@NullMarked
package io.garblekit.engine;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
