/** Online/offline dual execution (Rindal and Rosulek, 2016). Both parties run the same code. */
@NullMarked
package io.garblekit.protocol.dualex;

import org.jspecify.annotations.NullMarked;
