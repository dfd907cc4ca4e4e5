/** LEGO with function-independent preprocessing (Nielsen, Schneider and Trifiletti, 2017). */
@NullMarked
package io.garblekit.protocol.lego;

import org.jspecify.annotations.NullMarked;
