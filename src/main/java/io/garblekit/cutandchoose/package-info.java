/** What cut-and-choose protocols share: parameters, the cut, and probe-resistant encodings. */
@NullMarked
package io.garblekit.cutandchoose;

import org.jspecify.annotations.NullMarked;
