/** The two Bristol circuit file formats. */
@NullMarked
package io.garblekit.circuit.bristol;

import org.jspecify.annotations.NullMarked;
