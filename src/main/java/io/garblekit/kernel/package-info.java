/** The batched loops, behind one interface with a portable and a native implementation. */
@Internal
@NullMarked
package io.garblekit.kernel;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
