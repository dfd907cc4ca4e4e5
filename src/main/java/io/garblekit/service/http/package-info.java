/** A small HTTP server, for the monitor and the credential service. */
@NullMarked
package io.garblekit.service.http;

import org.jspecify.annotations.NullMarked;
