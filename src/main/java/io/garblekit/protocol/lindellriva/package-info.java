/** Lindell and Riva (2015): amortized cut-and-choose with cheating recovery. See docs/lindell-riva.md. */
@NullMarked
package io.garblekit.protocol.lindellriva;

import org.jspecify.annotations.NullMarked;
