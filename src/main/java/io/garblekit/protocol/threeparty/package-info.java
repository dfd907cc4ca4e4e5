/** Two garblers with one seed and an evaluator, of whom one may cheat (Mohassel, Rosulek and Zhang, 2015). */
@NullMarked
package io.garblekit.protocol.threeparty;

import org.jspecify.annotations.NullMarked;
