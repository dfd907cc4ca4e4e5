package io.garblekit.garbling;

import io.garblekit.memory.Buffer;

/** All the randomness of one garbled circuit: the public key of its gate hash, and its secret input labels. */
public record GarblingKeys(Buffer hashKey, WireLabels inputs) {}
