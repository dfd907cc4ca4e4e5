/** Chooses between the native and the portable kernels. */
@NullMarked
package io.garblekit.backend;

import org.jspecify.annotations.NullMarked;
