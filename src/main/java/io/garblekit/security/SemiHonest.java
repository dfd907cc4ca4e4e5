package io.garblekit.security;

/** Secure against a party that follows the protocol and studies what it sees. It is used only as a type argument. */
public sealed interface SemiHonest permits WeaklyMalicious {}
