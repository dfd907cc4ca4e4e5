/** One-shot cut-and-choose with a majority vote, streamed (shelat and Shen, 2013). */
@NullMarked
package io.garblekit.protocol.shelatshen;

import org.jspecify.annotations.NullMarked;
