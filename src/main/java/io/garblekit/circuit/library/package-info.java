/** Ready-made circuits. */
@NullMarked
package io.garblekit.circuit.library;

import org.jspecify.annotations.NullMarked;
