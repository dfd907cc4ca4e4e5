package io.garblekit.sql;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Seeded expressions that H2 and a query here must evaluate alike. A column's first letter after its table says its kind. */
final class RandomExpressions {
    private final Random random;
    private final List<String> columns;

    RandomExpressions(Random random, List<String> columns) {
        this.random = random;
        this.columns = columns;
    }

    /** Returns one of: n for a number, t for text, d for a date, b for a condition, f for a double. */
    String of(char kind, int depth) {
        List<String> own = columns.stream()
                .filter(column -> column.charAt(column.indexOf('.') + 1) == kind)
                .toList();
        if (depth <= 0 || random.nextInt(5) == 0) {
            return own.isEmpty() || random.nextInt(7) == 0 ? literal(kind) : own.get(random.nextInt(own.size()));
        }
        String template = random.nextInt(5) == 0
                ? pick(
                                "CASE WHEN {b} THEN {?} ELSE {?} END",
                                "CASE WHEN {b} THEN {?} END",
                                "COALESCE({?}, {?})",
                                "NULLIF({?}, {?})",
                                "LEAST({?}, {?})",
                                "GREATEST({?}, {?})")
                        .replace('?', kind)
                : template(kind);
        return Pattern.compile("\\{(.)}")
                .matcher(template)
                .replaceAll(hole -> of(hole.group(1).charAt(0), depth - 1));
    }

    String any(int depth) {
        return of("nnntdbf".charAt(random.nextInt(7)), depth);
    }

    String aggregate() {
        return switch (random.nextInt(6)) {
            case 0 -> "COUNT(*)";
            case 1 -> pick("COUNT(", "COUNT(DISTINCT ", "MIN(", "MAX(") + any(1) + ")";
            case 2 -> pick("VAR_SAMP(", "VAR_POP(", "STDDEV_SAMP(", "STDDEV_POP(") + of('n', 0) + ")";
            default -> pick("SUM(", "SUM(", "AVG(", "MEDIAN(", "SUM(DISTINCT ") + of('n', 1) + " * 1.0)";
        };
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String template(char kind) {
        return switch (kind) {
            case 'n' ->
                pick(
                        "({n} + {n})",
                        "({n} - {n})",
                        "({n} * {n})",
                        "(- ({n}))",
                        "ABS({n})",
                        "ROUND({n}, 1)",
                        "ROUND({n}, -1)",
                        "CAST(EXTRACT(YEAR FROM {d}) AS DECIMAL(9,0))",
                        "CAST(EXTRACT(MONTH FROM {d}) AS DECIMAL(9,0))",
                        "CAST(DATEDIFF(DAY, {d}, {d}) AS DECIMAL(9,0))",
                        "CASE {t} WHEN 'a' THEN 1.0 WHEN 'gold' THEN 2.0 ELSE 0.0 END");
            case 't' ->
                pick(
                        "LOWER({t})",
                        "UPPER({t})",
                        "TRIM({t})",
                        "CASE WHEN {b} THEN 'low' WHEN {b} THEN 'mid' ELSE 'high' END");
            case 'f' -> pick("({f} + {f})", "({f} * {f})", "({f} - {f})", "ABS({f})");
            case 'd' -> "COALESCE({d}, {d})";
            default ->
                pick(
                        "({n} < {n})",
                        "({n} = {n})",
                        "({n} >= {n})",
                        "({n} <> {n})",
                        "({t} = {t})",
                        "({t} < {t})",
                        "({d} <= {d})",
                        "({f} > {f})",
                        "({b} AND {b})",
                        "({b} OR {b})",
                        "(NOT {b})",
                        "({n} IS NULL)",
                        "({t} IS NOT NULL)",
                        "({n} BETWEEN {n} AND {n})",
                        "({n} NOT IN (1, 2, {n}))",
                        "({t} IN ('a', 'gold', NULL))",
                        "({b} IS NOT TRUE)");
        };
    }

    private String literal(char kind) {
        return switch (kind) {
            case 'n' -> pick("0.0", "1.0", "2.5", "(-3.0)", "100.25");
            case 't' -> pick("'a'", "'gold'", "''", "'B '");
            case 'd' -> pick("DATE '2026-01-01'", "DATE '2024-02-29'");
            case 'f' -> pick("CAST(0 AS DOUBLE)", "CAST(1.5 AS DOUBLE)");
            default -> pick("TRUE", "FALSE");
        };
    }
}
