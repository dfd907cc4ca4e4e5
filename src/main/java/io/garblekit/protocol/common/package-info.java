/** The parts that several protocols share. */
@Internal
@NullMarked
package io.garblekit.protocol.common;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
