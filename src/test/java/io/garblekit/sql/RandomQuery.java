package io.garblekit.sql;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded query over three tables, with rows that have nulls, negatives and extremes. A table is often empty. */
final class RandomQuery {
    static final String TABLES = """
  CREATE TABLE alice.people (tmail VARCHAR(9) PRIMARY KEY, nid INT UNIQUE, tier VARCHAR(6) CHECK (tier IN ('gold', 'a', 'B ')),
    nage SMALLINT NOT NULL CHECK (nage BETWEEN -2 AND 99), born_b BOOLEAN, dday DATE, fweight DOUBLE);
  CREATE TABLE bob.orders (tmail VARCHAR(10), nid BIGINT, namount DECIMAL(9,2), tnote VARCHAR(4), dday DATE NOT NULL, fscore DOUBLE NOT NULL,
    nsize TINYINT CHECK (nsize IN (1, 2, 5)));
  CREATE TABLE alice.rates (nrate DECIMAL(4,3), tname VARCHAR(2) NOT NULL);
  """;

    private static final List<String> PEOPLE = columns("p", "tmail nid tier nage born_b dday fweight");
    private static final List<String> ORDERS = columns("o", "tmail nid namount tnote dday fscore nsize");

    final String select;
    final boolean isOrdered;
    final Map<String, List<List<Object>>> rows = new LinkedHashMap<>();

    private final Random random;
    private final List<String> columns = new ArrayList<>();

    RandomQuery(long seed) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        fillTables();
        String from = from();
        RandomExpressions gen = new RandomExpressions(random, columns);
        String where = random.nextBoolean() ? " WHERE " + gen.of('b', 2) : "";
        List<String> items = new ArrayList<>();
        String body;
        if (random.nextBoolean()) {
            List<String> keys = Stream.generate(() -> gen.any(random.nextInt(2)))
                    .filter(key -> key.matches(".*[a-z]\\.[a-z].*"))
                    .limit(random.nextInt(3))
                    .distinct()
                    .toList();
            items.addAll(
                    keys.subList(0, random.nextInt(3) == 0 && !keys.toString().matches(".*[('].*") ? 0 : keys.size()));
            Stream.generate(gen::aggregate).limit(random.nextInt(1, 4)).forEach(items::add);
            body = from
                    + where
                    + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys))
                    + gen.pick("", "", " HAVING COUNT(*) > 1");
        } else {
            Stream.generate(() -> gen.any(random.nextInt(3)))
                    .limit(random.nextInt(1, 4))
                    .forEach(items::add);
            if (random.nextInt(5) == 0) {
                items.add("1.000000000 * " + gen.of('n', 1) + " / NULLIF(" + gen.of('n', 0) + ", 0)");
            }
            body = from + where;
        }
        this.isOrdered =
                random.nextInt(3) == 0 && items.stream().noneMatch(item -> item.matches(".*(/|AVG|VAR|STD).*"));
        String order = IntStream.rangeClosed(1, items.size())
                .mapToObj(place -> place + gen.pick("", " DESC") + gen.pick("", " NULLS FIRST"))
                .collect(Collectors.joining(", "));
        this.select = "SELECT "
                + (!body.contains("GROUP")
                                && random.nextInt(8) == 0
                                && !items.toString().contains("/")
                        ? "DISTINCT "
                        : "")
                + String.join(", ", items) + " FROM " + body
                + (isOrdered ? " ORDER BY " + order + gen.pick("", " LIMIT 3", " LIMIT 1") : "");
    }

    private String from() {
        RandomExpressions both = new RandomExpressions(
                random, Stream.concat(PEOPLE.stream(), ORDERS.stream()).toList());
        String key = both.pick(
                "p.tmail = o.tmail",
                "o.nid = p.nid",
                "LOWER(p.tmail) = LOWER(TRIM(o.tmail))",
                "p.nid = o.namount",
                "p.tmail = o.tmail AND p.nid = o.nid");
        String on = " ON " + key + (random.nextInt(3) == 0 ? " AND " + both.of('b', 1) : "");
        return switch (random.nextInt(11)) {
            case 0 -> using("people p", PEOPLE);
            case 1 -> using("bob.orders o", ORDERS);
            case 2, 3 -> using("people p JOIN orders o" + on, PEOPLE, ORDERS);
            case 4 -> using("orders o LEFT JOIN people p" + on, PEOPLE, ORDERS);
            case 5 -> using("people p LEFT JOIN orders o" + on, PEOPLE, ORDERS);
            case 6 -> using("orders o CROSS JOIN rates r", ORDERS, columns("r", "nrate tname"));
            case 7 ->
                using(
                        "(SELECT tmail, nid AS nvalue, dday FROM people UNION ALL SELECT tmail, namount, dday FROM orders WHERE nsize > 1"
                                + " UNION ALL SELECT tname, nrate, NULL FROM rates) u",
                        columns("u", "tmail nvalue dday"));
            case 8 ->
                using(
                        "people p " + both.pick("", "LEFT ")
                                + "JOIN (SELECT tmail, SUM(namount) AS ntotal, COUNT(*) * 1.0 AS ncount FROM orders GROUP BY tmail) g ON g.tmail = p.tmail",
                        PEOPLE,
                        columns("g", "ntotal ncount"));
            case 9 ->
                using(
                        "orders o JOIN people p ON p.tmail = o.tmail LEFT JOIN people q ON q.nid = o.nid",
                        ORDERS,
                        PEOPLE,
                        columns("q", "tier nage"));
            default -> using("orders o, (SELECT MAX(namount) AS ntop FROM orders) m", ORDERS, columns("m", "ntop"));
        };
    }

    @SafeVarargs
    private String using(String from, List<String>... lists) {
        for (List<String> list : lists) {
            columns.addAll(list);
        }
        return from;
    }

    private void fillTables() {
        List<Object> mails =
                new ArrayList<>(List.of("a", "gold", "Zoë@x.org", "B", "ann@x.org", "bo", "", "c c", "dd"));
        List<Object> ids =
                new ArrayList<>(Arrays.asList(1, 2, -3, 0, 100, Integer.MIN_VALUE, Integer.MAX_VALUE, null, null));
        Collections.shuffle(mails, random);
        Collections.shuffle(ids, random);
        Supplier<Object> day = () -> any(
                LocalDate.of(1, 1, 1),
                LocalDate.of(2026, 1, 1),
                LocalDate.of(2024, 2, 29),
                LocalDate.of(2025, 12, 31),
                LocalDate.of(9999, 12, 31));
        rows.put(
                "people",
                IntStream.range(0, size(9))
                        .mapToObj(row -> Arrays.asList(
                                mails.get(row),
                                ids.get(row),
                                any("gold", "a", "B ", null),
                                any(-2, 0, 1, 2, 99),
                                any(true, false, null),
                                random.nextBoolean() ? day.get() : null,
                                any(0.1, -2.5, 1e30, 0.0, null)))
                        .toList());
        rows.put(
                "orders",
                IntStream.range(0, size(20))
                        .mapToObj(row -> Arrays.asList(
                                any(any(mails.toArray()), any(mails.toArray()), " ANN@x.org", "nobody", null),
                                any(any(ids.toArray()), any(ids.toArray()), Long.MIN_VALUE, Long.MAX_VALUE),
                                any(1, 2.5, -3, 100.25, 9_999_999.99, -9_999_999.99, 0, null),
                                any("a", "A", " a", "gold", "É", "", null),
                                day.get(),
                                any(1.5, -1e-30, 3.0),
                                any(1, 2, 5, null)))
                        .toList());
        rows.put(
                "rates",
                random.nextInt(6) == 0 ? List.of() : List.of(Arrays.asList(any(0.125, -9.999, null), any("a", "xy"))));
    }

    private int size(int most) {
        return random.nextInt(9) == 0 ? 0 : random.nextInt(most / 3, most + 1);
    }

    private Object any(Object... values) {
        return values[random.nextInt(values.length)];
    }

    private static List<String> columns(String table, String names) {
        return Stream.of(names.split(" ")).map(name -> table + "." + name).toList();
    }
}
