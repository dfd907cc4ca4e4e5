/** Blocking, bounded message channels between two parties, and their framing. */
@NullMarked
package io.garblekit.channel;

import org.jspecify.annotations.NullMarked;
