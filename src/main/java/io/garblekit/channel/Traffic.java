package io.garblekit.channel;

/**
 * Counts for one side of a connection.
 *
 * @param bytesSent with framing, before TLS, and without the frames that only acknowledge
 * @param flights runs of messages in one direction; see also {@link Channel#simultaneously}
 */
public record Traffic(long bytesSent, int flights) {}
