package io.garblekit.protocol.authenticated;

import io.garblekit.ot.SoftSpoken;

/** What both parties must agree on. */
record AuthenticatedSettings(int security, SoftSpoken ot, boolean precomputes) {}
