/** Oblivious operations on tables: their gates depend on the numbers of rows, and never on the values. */
@NullMarked
package io.garblekit.table;

import org.jspecify.annotations.NullMarked;
