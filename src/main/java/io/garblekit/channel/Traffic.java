package io.garblekit.channel;

/** One side's counts. The bytes include framing, but not TLS or acknowledgements. A flight is a run of messages in one direction. */
public record Traffic(long bytesSent, int flights) {}
