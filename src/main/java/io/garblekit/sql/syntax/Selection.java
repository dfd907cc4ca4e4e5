package io.garblekit.sql.syntax;

import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Relation;
import java.util.List;

/** Rows, with the names by which later clauses know their columns. */
record Selection(Relation relation, Scope scope) {
    List<Expr.Col> columns() {
        return scope.columns().stream().map(Scope.Named::column).toList();
    }
}
