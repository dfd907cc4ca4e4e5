/** All that an application touches: {@link io.garblekit.Job}, {@link io.garblekit.Party} and {@link io.garblekit.Values}. */
@NullMarked
package io.garblekit;

import org.jspecify.annotations.NullMarked;
