/** The kernels in plain Java: for any platform, and the reference for the native ones. */
@NullMarked
package io.garblekit.kernel.portable;

import org.jspecify.annotations.NullMarked;
