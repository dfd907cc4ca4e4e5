/** Authenticated shares of bits and triples for AND gates, after Katz, Ranellucci, Rosulek and Wang (2018). */
@NullMarked
package io.garblekit.shares;

import org.jspecify.annotations.NullMarked;
