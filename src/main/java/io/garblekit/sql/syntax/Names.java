package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.table.Aggregate;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;

/** What names and aggregates mean where an expression stands. */
interface Names {
    /** The table is empty if none is written. */
    Expr column(String table, String name);

    /** The argument is empty for COUNT(*). */
    default Expr aggregate(Aggregate.Kind kind, boolean isDistinct, Optional<Expression> argument) {
        throw new InvalidInputException("an aggregate cannot stand here");
    }
}
