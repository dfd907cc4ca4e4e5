/** The records through which protocols keep all their preprocessing, wherever it is stored. */
@Internal
@NullMarked
package io.garblekit.preprocessing;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
