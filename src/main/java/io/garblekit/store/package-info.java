/** Where preprocessing is kept. */
@NullMarked
package io.garblekit.store;

import org.jspecify.annotations.NullMarked;
