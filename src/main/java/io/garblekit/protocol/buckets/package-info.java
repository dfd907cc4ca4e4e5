/** What the protocols that cut a batch of circuits into buckets have in common. Not API. */
@NullMarked
package io.garblekit.protocol.buckets;

import org.jspecify.annotations.NullMarked;
