/** What a query means, and how that becomes work at each table's owner and a circuit. */
@Internal
@NullMarked
package io.garblekit.sql.plan;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
