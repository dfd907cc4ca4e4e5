/** Health, readiness and metrics of servers and pools. */
@NullMarked
package io.garblekit.service.monitor;

import org.jspecify.annotations.NullMarked;
