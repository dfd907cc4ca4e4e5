package io.garblekit.garbling;

import io.garblekit.memory.Buffer;

/** What an evaluator needs besides the tables: the public key of the gate hash, and one label for each input wire. */
public record GarbledInput(Buffer hashKey, Buffer labels) {}
