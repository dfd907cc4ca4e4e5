/**
 * Lindell and Riva (2015): amortized cut-and-choose with cheating recovery. See docs/lindell-riva.md. The garbler P1 has x,
 * and the evaluator P2 has y = E·y(1) ⊕ y(2), where y(1) is its random OT choices and E an encoding. C is the main circuit.
 * The recovery circuit C′ gives x for a guess d = E′·d(1) ⊕ d(2) that equals P1's secret D.
 */
@NullMarked
package io.garblekit.protocol.lindellriva;

import org.jspecify.annotations.NullMarked;
