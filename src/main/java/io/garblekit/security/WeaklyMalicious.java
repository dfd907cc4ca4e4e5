package io.garblekit.security;

/**
 * For set intersection: secure against a party that deviates at will, but only if it can predict at most one item of the honest
 * party's set (Definition 3 of Rindal and Rosulek, 2016). It is used only as a type argument.
 */
public sealed interface WeaklyMalicious extends SemiHonest permits Malicious {}
