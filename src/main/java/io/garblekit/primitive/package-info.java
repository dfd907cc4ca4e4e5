/** Hash, generator, function, group and code, as small interfaces that each work alone. */
@NullMarked
package io.garblekit.primitive;

import org.jspecify.annotations.NullMarked;
