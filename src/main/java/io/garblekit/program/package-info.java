/** What the runner's commands and the benchmarks share. It is in the runner's jar only. */
@Internal
@NullMarked
package io.garblekit.program;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
