package io.garblekit.bench;

import static java.util.Objects.requireNonNull;

import io.garblekit.program.Terminal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A query with seeded tables, and the result that plain Java gives for them.
 *
 * @param tables the lines of each table's file, by the table's name
 */
record QueryWorkload(String name, String sql, Map<String, List<String>> tables, List<String> result) {
    private static final int SEGMENTS = 8;
    private static final LocalDate NEW_YEAR = LocalDate.of(2026, 1, 1);

    List<String> linesOf(String table) {
        return requireNonNull(tables.get(table));
    }

    /** Four in five purchases have a customer, and three in four are recent enough. */
    static QueryWorkload join(int rows) {
        SplittableRandom random = new SplittableRandom(1);
        List<String> customers = new ArrayList<>(List.of("email,segment"));
        List<String> purchases = new ArrayList<>(List.of("email,amount,bought"));
        long[] orders = new long[SEGMENTS];
        long[] cents = new long[SEGMENTS];
        for (int row = 0; row < rows; row++) {
            customers.add("customer" + row + "@example.com,s" + row % SEGMENTS);
            int buyer = random.nextInt(rows + rows / 4);
            int amount = random.nextInt(-5_000, 1_000_000);
            int day = random.nextInt(-100, 300);
            purchases.add("customer" + buyer + "@example.com," + BigDecimal.valueOf(amount, 2) + ","
                    + NEW_YEAR.plusDays(day));
            if (buyer < rows && day >= 0) {
                orders[buyer % SEGMENTS]++;
                cents[buyer % SEGMENTS] += amount;
            }
        }
        List<String> result = new ArrayList<>(List.of("segment,orders,spend"));
        IntStream.range(0, SEGMENTS)
                .filter(segment -> orders[segment] >= 10)
                .forEach(segment -> result.add(
                        "s" + segment + "," + orders[segment] + "," + BigDecimal.valueOf(cents[segment], 2)));
        String sql = """
   CREATE TABLE alice.customers (email VARCHAR(60) PRIMARY KEY,
       segment VARCHAR(8) NOT NULL CHECK (segment IN ('s0', 's1', 's2', 's3', 's4', 's5', 's6', 's7')));
   CREATE TABLE bob.purchases (email VARCHAR(60), amount DECIMAL(9,2), bought DATE NOT NULL);
   SELECT c.segment, COUNT(*) AS orders, SUM(p.amount) AS spend
   FROM alice.customers c JOIN bob.purchases p ON c.email = p.email
   WHERE p.bought >= DATE '2026-01-01'
   GROUP BY c.segment HAVING COUNT(*) >= 10;
   """;
        return new QueryWorkload(
                Terminal.format("a join of %,d rows a side", rows),
                sql,
                Map.of("customers", customers, "purchases", purchases),
                result);
    }

    static QueryWorkload scores(int rows) {
        SplittableRandom random = new SplittableRandom(2);
        List<String> applicants = new ArrayList<>(List.of("id,income,debt,age"));
        List<String> result = new ArrayList<>(List.of("id,score"));
        for (int id = 1; id <= rows; id++) {
            long income = random.nextInt(20_000_000);
            long debt = random.nextInt(5_000_000);
            long age = random.nextInt(18, 100);
            applicants.add(id + "," + BigDecimal.valueOf(income, 2) + "," + BigDecimal.valueOf(debt, 2) + "," + age);
            result.add(id + "," + BigDecimal.valueOf(27 * income - 41 * debt + 1_250_000 * age, 6));
        }
        String sql = """
   CREATE TABLE alice.weights (w_income DECIMAL(5,4) NOT NULL, w_debt DECIMAL(5,4) NOT NULL, w_age DECIMAL(5,4) NOT NULL);
   CREATE TABLE bob.applicants (id INTEGER PRIMARY KEY, income DECIMAL(9,2) NOT NULL, debt DECIMAL(9,2) NOT NULL,
       age INTEGER NOT NULL CHECK (age BETWEEN 18 AND 120));
   SELECT id, w_income * income + w_debt * debt + w_age * age AS score FROM bob.applicants CROSS JOIN alice.weights;
   """;
        List<String> weights = List.of("w_income,w_debt,w_age", "0.0027,-0.0041,1.25");
        return new QueryWorkload(
                Terminal.format("scores of %,d rows", rows),
                sql,
                Map.of("weights", weights, "applicants", applicants),
                result);
    }
}
