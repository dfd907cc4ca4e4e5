/** The two sides of a connection on which a client asks, and a server answers. */
@Internal
@NullMarked
package io.garblekit.engine.serving;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
