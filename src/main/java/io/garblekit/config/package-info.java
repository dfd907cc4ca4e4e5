/** Job files and their overrides. Part of the runner, not of the library's API. */
@Internal
@NullMarked
package io.garblekit.config;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
