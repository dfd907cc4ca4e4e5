/** Flat off-heap memory that can be wiped, and packed bit strings. */
@NullMarked
package io.garblekit.memory;

import org.jspecify.annotations.NullMarked;
