/** Turns the named inputs and outputs of a job into the bits that a protocol takes from and gives to each role. */
@Internal
@NullMarked
package io.garblekit.engine.routing;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
