package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Expr.Op;
import io.garblekit.sql.plan.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;

/** Reads the parser's expressions. */
final class ExpressionReader {
    private static final Map<String, Op> ARITHMETIC =
            Map.of("+", Op.ADD, "-", Op.SUBTRACT, "*", Op.MULTIPLY, "/", Op.DIVIDE, "%", Op.REMAINDER);

    private final SqlText text;
    private final Names names;

    ExpressionReader(SqlText text, Names names) {
        this.text = text;
        this.names = names;
    }

    Expr read(Expression written) {
        return text.at(written, () -> readAny(written));
    }

    Expr condition(Expression written) {
        return text.at(written, () -> Calls.condition(readAny(written)));
    }

    private Expr readAny(Expression written) {
        if (written instanceof Column column) {
            String table = column.getTable() == null || column.getTable().getName() == null
                    ? ""
                    : column.getTable().getName();
            text.requireSame(
                    column,
                    column.getTable() == null || table.isEmpty()
                            ? column.getColumnName()
                            : column.getTable().getFullyQualifiedName() + "." + column.getColumnName());
            return names.column(Scope.unquoted(table), Scope.unquoted(column.getColumnName()));
        } else if (written instanceof DateUnitExpression word) {
            // The parser takes a column named such as day for a unit, if it is a function's argument.
            return names.column("", word.toString());
        } else if (written instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return read(list.get(0));
        } else if (written instanceof BinaryExpression binary) {
            return binary(binary);
        } else if (written instanceof SignedExpression signed && signed.getSign() != '~') {
            return signed.getSign() == '-'
                    ? Calls.negate(read(signed.getExpression()))
                    : Calls.number(read(signed.getExpression()));
        } else if (written instanceof CaseExpression cases) {
            return cases(cases);
        }
        return literal(written)
                .or(() -> predicate(written))
                .or(() -> new FunctionReader(text, names, this::read).read(written))
                .orElseThrow(() -> unsupported(written));
    }

    private Optional<Expr> literal(Expression written) {
        Expr literal = null;
        if (written instanceof NullValue) {
            literal = new Expr.Literal(Kind.NULL, null);
        } else if (written instanceof BooleanValue truth) {
            literal = new Expr.Literal(Kind.BOOLEAN, truth.getValue());
        } else if (written instanceof LongValue || written instanceof DoubleValue) {
            boolean isDouble = written.toString().toUpperCase(Locale.ROOT).contains("E");
            literal =
                    Calls.parsed(isDouble ? Kind.DOUBLE : Kind.NUMBER, new Expr.Literal(Kind.TEXT, written.toString()));
        } else if (written instanceof StringValue string && string.toString().startsWith("'")) {
            literal = quoted(string.toString());
        } else if (written instanceof DateTimeLiteralExpression time
                && List.of("DATE", "TIMESTAMP").contains(time.getType().name())) {
            literal = Calls.parsed(Kind.valueOf(time.getType().name()), quoted(time.getValue()));
        }
        return Optional.ofNullable(literal);
    }

    private static Expr quoted(String literal) {
        String value = literal.substring(1, literal.length() - 1).replace("''", "'");
        InvalidInputException.unless(value.indexOf(0) < 0, "text cannot have the character 0");
        return new Expr.Literal(Kind.TEXT, value);
    }

    private Optional<Expr> predicate(Expression written) {
        Expr condition = null;
        if (written instanceof NotExpression not && !not.isExclamationMark()) {
            condition = Calls.not(read(not.getExpression()));
        } else if (written instanceof IsNullExpression test) {
            condition = Calls.notIf(
                    test.isNot() || test.isUseNotNull(),
                    Calls.call(Op.IS_NULL, Kind.BOOLEAN, read(test.getLeftExpression())));
        } else if (written instanceof IsBooleanExpression test) {
            Expr holds = Calls.notIf(!test.isTrue(), condition(test.getLeftExpression()));
            condition = Calls.notIf(
                    test.isNot(), Calls.among(Op.COALESCE, List.of(holds, new Expr.Literal(Kind.BOOLEAN, false))));
        } else if (written instanceof Between range) {
            Expression start = range.getBetweenExpressionStart();
            Expression end = range.getBetweenExpressionEnd();
            text.requireSame(
                    range,
                    range.getLeftExpression() + (range.isNot() ? " NOT" : "") + " BETWEEN " + start + " AND " + end);
            Expr value = read(range.getLeftExpression());
            condition = Calls.notIf(
                    range.isNot(),
                    Calls.all(List.of(Calls.atMost(read(start), value), Calls.atMost(value, read(end)))));
        } else if (written instanceof InExpression in) {
            if (!(in.getRightExpression() instanceof ParenthesedExpressionList<?> list) || list.isEmpty()) {
                throw text.refuse(in, "IN with a subquery, or without a list of values, is not supported");
            }
            text.requireSame(in, in.getLeftExpression() + (in.isNot() ? " NOT" : "") + " IN " + list);
            Expr value = read(in.getLeftExpression());
            condition = Calls.notIf(
                    in.isNot(),
                    Calls.logical(
                            Op.OR,
                            list.stream()
                                    .map(each -> Calls.compare(Op.EQUAL, value, read(each)))
                                    .toList()));
        }
        return Optional.ofNullable(condition);
    }

    private Expr binary(BinaryExpression written) {
        String operator = written.getStringExpression().toUpperCase(Locale.ROOT);
        if (!ARITHMETIC.containsKey(operator)
                && !List.of("AND", "OR", "=", "<>", "!=", "<", "<=", ">", ">=").contains(operator)) {
            throw new SqlText.Refusal(text.placeOf(operator, written), operator.strip() + " is not supported");
        }
        if (written instanceof ComparisonOperator) {
            text.requireSame(
                    written, written.getLeftExpression() + " " + operator + " " + written.getRightExpression());
        }
        Expr left = read(written.getLeftExpression());
        Expr right = written.getRightExpression() instanceof IntervalExpression interval
                        && left.kind().isTemporal()
                        && List.of("+", "-").contains(operator)
                ? days(interval)
                : read(written.getRightExpression());
        return switch (operator) {
            case "AND" -> Calls.all(List.of(left, right));
            case "OR" -> Calls.logical(Op.OR, List.of(left, right));
            case "=", "<>", "!=" -> Calls.notIf(!operator.equals("="), Calls.compare(Op.EQUAL, left, right));
            case "<" -> Calls.compare(Op.LESS, left, right);
            case ">" -> Calls.compare(Op.LESS, right, left);
            case "<=" -> Calls.atMost(left, right);
            case ">=" -> Calls.atMost(right, left);
            default -> Calls.arithmetic(Objects.requireNonNull(ARITHMETIC.get(operator)), left, right);
        };
    }

    private Expr days(IntervalExpression interval) {
        Matcher days =
                Pattern.compile("(?i)INTERVAL +'?(-?\\d{1,7})'? +DAYS?'?").matcher(interval.toString());
        if (!days.matches()) {
            throw text.refuse(interval, "this INTERVAL is not supported; write whole days, as in INTERVAL '30' DAY");
        }
        return Calls.ofNumber(new BigDecimal(days.group(1)));
    }

    private Expr cases(CaseExpression written) {
        Optional<Expr> subject =
                Optional.ofNullable(written.getSwitchExpression()).map(this::read);
        List<Expr> values = new ArrayList<>();
        written.getWhenClauses().forEach(when -> values.add(read(when.getThenExpression())));
        values.add(
                written.getElseExpression() == null
                        ? new Expr.Literal(Kind.NULL, null)
                        : read(written.getElseExpression()));
        List<Expr> alike = Calls.alike(values);
        Expr result = alike.get(alike.size() - 1);
        for (int index = alike.size() - 2; index >= 0; index--) {
            Expr test = read(written.getWhenClauses().get(index).getWhenExpression());
            result = Calls.choice(
                    subject.map(value -> Calls.compare(Op.EQUAL, value, test)).orElse(test), alike.get(index), result);
        }
        return result;
    }

    private SqlText.Refusal unsupported(Expression written) {
        if (written instanceof AnalyticExpression) {
            return text.refuse(
                    written, "a window function, or an aggregate with OVER, FILTER or WITHIN GROUP, is not supported");
        } else if (written instanceof Select) {
            return text.refuse(written, "a subquery is supported only in FROM");
        }
        return text.refuse(written, written.toString().replaceFirst("(?s)(.{40}).{4,}", "$1...") + " is not supported");
    }
}
