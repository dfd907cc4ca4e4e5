/** The runner. Its commands and flags are a contract; these classes are not API. */
@NullMarked
package io.garblekit.cli;

import org.jspecify.annotations.NullMarked;
