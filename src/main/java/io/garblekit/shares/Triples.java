package io.garblekit.shares;

/** Shares of random bits x and y, and of z = x AND y. Each triple may be used once. */
public record Triples(Shares x, Shares y, Shares z) {}
