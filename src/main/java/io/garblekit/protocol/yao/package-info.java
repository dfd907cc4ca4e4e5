/** Yao's protocol, the semi-honest baseline. */
@NullMarked
package io.garblekit.protocol.yao;

import org.jspecify.annotations.NullMarked;
