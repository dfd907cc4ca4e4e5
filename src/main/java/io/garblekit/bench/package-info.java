/** The benchmarks behind {@code garblekit bench}. They are in the runner's jar only. */
@Internal
@NullMarked
package io.garblekit.bench;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
