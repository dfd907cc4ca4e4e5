package io.garblekit.security;

/**
 * Secure against a party that deviates at will. It is used only as a type argument: whatever asks for {@code ? extends
 * SemiHonest} accepts this level, and whatever asks for this level accepts nothing weaker.
 */
public non-sealed interface Malicious extends WeaklyMalicious {}
