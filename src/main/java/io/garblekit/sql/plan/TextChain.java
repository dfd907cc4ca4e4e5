package io.garblekit.sql.plan;

import io.garblekit.circuit.TextChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column, after any number of LOWER, UPPER and TRIM, in the order in which they apply. */
public record TextChain(Expr.Col column, List<TextChange> changes) {
    public static Optional<TextChain> of(Expr expr) {
        if (expr instanceof Expr.Call call && call.parameter() instanceof TextChange change) {
            return of(call.arguments().get(0))
                    .map(inner -> new TextChain(
                            inner.column,
                            Stream.concat(inner.changes.stream(), Stream.of(change))
                                    .toList()));
        }
        return expr instanceof Expr.Col column ? Optional.of(new TextChain(column, List.of())) : Optional.empty();
    }

    static @Nullable Object apply(List<TextChange> changes, @Nullable Object value) {
        Object changed = value;
        for (TextChange change : changes) {
            changed = changed instanceof String text ? change.apply(text) : changed;
        }
        return changed;
    }
}
