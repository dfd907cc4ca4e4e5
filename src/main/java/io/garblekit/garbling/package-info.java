/** Seeded garbling, encoding, evaluation, decoding and verification. */
@NullMarked
package io.garblekit.garbling;

import org.jspecify.annotations.NullMarked;
