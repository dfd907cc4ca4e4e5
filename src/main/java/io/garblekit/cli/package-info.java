/** The runner. Its commands and flags are a contract; these classes are not API. */
@Internal
@NullMarked
package io.garblekit.cli;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
