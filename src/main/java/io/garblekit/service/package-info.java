/** Long-lived parties: a server that holds fixed inputs, and the pool through which a client uses it. */
@NullMarked
package io.garblekit.service;

import org.jspecify.annotations.NullMarked;
