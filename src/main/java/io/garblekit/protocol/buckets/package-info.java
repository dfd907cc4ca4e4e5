/**
 * What the protocols that cut a batch of circuits into buckets have in common. A {@code Copy} is one garbling of a
 * {@code CircuitKind}, and travels as a bundle: its masked tables and a header of commitments. Its garbler keeps it as a
 * {@code SeededCopy}, and its evaluator as a {@code StoredCopy}.
 */
@Internal
@NullMarked
package io.garblekit.protocol.buckets;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
