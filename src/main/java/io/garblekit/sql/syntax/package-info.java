/** Reads SQL into a plan, and refuses by name whatever it does not know. */
@Internal
@NullMarked
package io.garblekit.sql.syntax;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
