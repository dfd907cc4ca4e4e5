/** What all protocols have in common. A protocol sees only bits for each role. */
@NullMarked
package io.garblekit.protocol;

import org.jspecify.annotations.NullMarked;
