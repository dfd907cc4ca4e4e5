/** Keys, certificates, and mutual TLS 1.3. */
@NullMarked
package io.garblekit.channel.tls;

import org.jspecify.annotations.NullMarked;
