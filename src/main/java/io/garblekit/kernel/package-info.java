/** The batched loops, behind one interface with a portable and a native implementation. */
@NullMarked
package io.garblekit.kernel;

import org.jspecify.annotations.NullMarked;
