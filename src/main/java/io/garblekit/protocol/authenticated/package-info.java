/**
 * Authenticated garbling (Wang, Ranellucci and Katz, 2017; Katz, Ranellucci, Rosulek and Wang, 2018). See docs/authenticated.md.
 * Each wire has a shared mask λ, and the evaluator learns its masked value Λ, which is the lowest bit of its label.
 */
@NullMarked
package io.garblekit.protocol.authenticated;

import org.jspecify.annotations.NullMarked;
