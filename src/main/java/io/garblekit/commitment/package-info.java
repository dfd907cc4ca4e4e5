/** Hash commitments, and split commitments with a proof of difference. */
@NullMarked
package io.garblekit.commitment;

import org.jspecify.annotations.NullMarked;
