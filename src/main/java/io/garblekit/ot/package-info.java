/** Oblivious transfer: base OTs from a group, and their extension. */
@NullMarked
package io.garblekit.ot;

import org.jspecify.annotations.NullMarked;
