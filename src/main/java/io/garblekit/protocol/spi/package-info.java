/** What a protocol implements, and what the engine gives it to work with. */
@Internal
@NullMarked
package io.garblekit.protocol.spi;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
