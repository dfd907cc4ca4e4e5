/** Marks what is not API. */
@NullMarked
package io.garblekit.annotation;

import org.jspecify.annotations.NullMarked;
