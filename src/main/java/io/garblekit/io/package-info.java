/** Reads text files and settings, and writes files that only their owner may read. */
@Internal
@NullMarked
package io.garblekit.io;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
