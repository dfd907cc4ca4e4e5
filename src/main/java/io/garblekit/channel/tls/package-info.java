/** Keys, certificates, and TLS 1.3 with pinned peers. */
@NullMarked
package io.garblekit.channel.tls;

import org.jspecify.annotations.NullMarked;
