/** Circuit files: old Bristol, Bristol Fashion and SCAPI's text format. */
@NullMarked
package io.garblekit.circuit.file;

import org.jspecify.annotations.NullMarked;
