/** SQL over the private tables of two or three parties. It needs the optional dependency JSqlParser. */
@NullMarked
package io.garblekit.sql;

import org.jspecify.annotations.NullMarked;
