/** Random bytes that neither party chose. */
@NullMarked
package io.garblekit.cointoss;

import org.jspecify.annotations.NullMarked;
