/** Boolean circuits: the model, the builder, the compiler and the plain evaluator. No cryptography. */
@NullMarked
package io.garblekit.circuit;

import org.jspecify.annotations.NullMarked;
