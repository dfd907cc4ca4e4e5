/** The runner's files of rows: read as spreadsheets save them, and written so that a run can resume. */
@Internal
@NullMarked
package io.garblekit.csv;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
