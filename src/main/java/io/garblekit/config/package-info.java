/** Job files and their overrides. Part of the runner, not of the library's API. */
@NullMarked
package io.garblekit.config;

import org.jspecify.annotations.NullMarked;
