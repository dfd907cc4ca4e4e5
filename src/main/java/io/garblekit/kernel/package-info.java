/** The batched loops, with a portable and a native implementation of each. */
@Internal
@NullMarked
package io.garblekit.kernel;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
