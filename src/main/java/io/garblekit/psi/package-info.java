/** Private intersection of small sets, in two phases: both parties commit, and only then is the result opened. */
@NullMarked
package io.garblekit.psi;

import org.jspecify.annotations.NullMarked;
