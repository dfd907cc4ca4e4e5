/** The records through which protocols keep all their preprocessing, wherever it is stored. */
@NullMarked
package io.garblekit.preprocessing;

import org.jspecify.annotations.NullMarked;
