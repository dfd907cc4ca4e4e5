/** Secure computation on the rows of a Dataset. Start at {@link io.garblekit.spark.SecureTransform}. */
@NullMarked
package io.garblekit.spark;

import org.jspecify.annotations.NullMarked;
