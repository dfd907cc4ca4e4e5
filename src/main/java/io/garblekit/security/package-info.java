/** Security levels as types, and the kinds of failure. */
@NullMarked
package io.garblekit.security;

import org.jspecify.annotations.NullMarked;
