/** Checks that the parties are on the same job before any secret is used. */
@Internal
@NullMarked
package io.garblekit.engine.handshake;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
