/** Channels over TCP, with Netty. */
@NullMarked
package io.garblekit.channel.netty;

import org.jspecify.annotations.NullMarked;
