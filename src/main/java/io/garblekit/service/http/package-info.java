/** A small HTTP server, for the monitor and the credential service. */
@Internal
@NullMarked
package io.garblekit.service.http;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
