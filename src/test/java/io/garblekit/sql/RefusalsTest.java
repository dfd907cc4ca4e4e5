package io.garblekit.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    private static final String TABLES =
            "CREATE TABLE alice.a (k INT PRIMARY KEY, x INT, s VARCHAR(9), d TIMESTAMP);\nCREATE TABLE bob.b (k INT, y DOUBLE);\n";

    /** The caret stands where the error must point. */
    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
  SELECT x FROM a WHERE s ^LIKE 'a%'                          ~ LIKE is not supported
  SELECT s ^|| s FROM a                                       ~ || is not supported
  SELECT x, ^SQRT(x) FROM a                                   ~ the function SQRT is not supported
  SELECT ^SUM(x) OVER (ORDER BY k) FROM a                     ~ a window function
  SELECT ^COUNT(*) FILTER (WHERE x > 1) FROM a                ~ FILTER
  SELECT SUM(x ^ORDER BY k) FROM a                            ~ ORDER BY is not supported
  SELECT x FROM a ^RIGHT JOIN b ON a.k = b.k                  ~ RIGHT JOIN is not supported
  SELECT x FROM a ^FULL OUTER JOIN b ON a.k = b.k             ~ FULL OUTER JOIN is not supported
  SELECT x FROM a ^ANTI JOIN b ON x = y                       ~ ANTI is not supported
            SELECT x FROM a ^JOIN b                                     ~ need ON
            SELECT x FROM a JOIN b ^USING (k)                           ~ USING is not supported
  SELECT x FROM a ^JOIN b ON a.x = b.k                        ~ neither side of this join has a unique key
  SELECT x FROM a ^LEFT JOIN b ON a.k < b.k                   ~ without equal keys
  SELECT k FROM a ^UNION SELECT k FROM b                      ~ UNION is not supported
  SELECT k FROM a ^EXCEPT SELECT k FROM b                     ~ EXCEPT is not supported
  ^WITH c AS (SELECT k FROM a) SELECT k FROM c                ~ WITH is not supported
  SELECT k FROM a ORDER BY k LIMIT 3 ^OFFSET 2                ~ OFFSET is not supported
  SELECT k FROM a ^FETCH FIRST 2 ROWS ONLY                    ~ FETCH FIRST is not supported
  SELECT ^TOP 3 k FROM a                                      ~ TOP is not supported
  SELECT DISTINCT ^ON (x) k FROM a                            ~ ON is not supported
  SELECT x FROM a GROUP BY x ^WITH ROLLUP                     ~ WITH ROLLUP is not supported
  SELECT x FROM a GROUP BY ^ROLLUP(x)                         ~ ROLLUP is not supported
  SELECT k FROM a WHERE ^k IN (SELECT k FROM b)               ~ IN with a subquery
  SELECT k FROM a WHERE ^EXISTS (SELECT k FROM b)             ~ EXISTS
  SELECT ^(SELECT MAX(k) FROM b) FROM a                       ~ only in FROM
  SELECT k FROM a WHERE d < ^CURRENT_DATE                     ~ CURRENT_DATE is not supported
  SELECT d + ^INTERVAL '1' MONTH FROM a                       ~ this INTERVAL is not supported
  SELECT ^d - d FROM a                                        ~ DATEDIFF
  SELECT ^CAST(s AS INT) FROM a                               ~ a CAST of text to an exact number is not supported
  SELECT TRIM(^LEADING 'a' FROM s) FROM a                     ~ LEADING is not supported
  SELECT ^EXTRACT(WEEK FROM d) FROM a                         ~ EXTRACT of WEEK
  SELECT ^s + 1 FROM a                                        ~ text stands where an exact number is needed
  SELECT k FROM a WHERE ^x                                    ~ a condition is needed
  SELECT k FROM a WHERE ^SUM(x) > 1                           ~ an aggregate cannot stand here
  SELECT x, ^k FROM a GROUP BY x                              ~ k must be in GROUP BY
  SELECT ^k FROM a JOIN b ON a.k = b.k                        ~ ambiguous
  SELECT k, ^z FROM a                                         ~ there is no column z here; there are k, x, s, d
  SELECT k FROM ^c                                            ~ there is no table c
  SELECT k FROM a WHERE d > ^DATE '2026-02-30'                ~ not a date
  SELECT x ^// 2 FROM a                                       ~ // is not supported
  SELECT k FROM a WHERE s = ^'open                            ~ never closed
  SELECT k FROM a ^) x                                        ~ not valid SQL
  ^DELETE FROM a                                              ~ DELETE is not supported
  CREATE TABLE ^c (k INT); SELECT k FROM c                    ~ write the party that owns the table
  CREATE TABLE bob.c (^k REAL); SELECT k FROM c               ~ the type REAL is not supported
  CREATE TABLE bob.c (^k INT UNSIGNED); SELECT k FROM c       ~ the type INT UNSIGNED is not supported
  CREATE TABLE bob.c (^k VARCHAR); SELECT k FROM c            ~ needs a length
  CREATE TABLE bob.c (k INT ^DEFAULT 3); SELECT k FROM c      ~ DEFAULT is not supported
  CREATE TABLE bob.c (k INT ^REFERENCES a(k)); SELECT k FROM c ~ REFERENCES is not supported
  CREATE TABLE bob.c (k TINYINT CHECK ^(k > 200)); SELECT k FROM c ~ no value of this column meets this CHECK
  """)
    void whatIsNotSupportedIsNamedWithItsLineAndColumn(String marked, String problem) {
        assertThatThrownBy(() -> Query.parse(TABLES + marked.replace("^", "")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("line 3, column " + (marked.indexOf('^') + 1) + ": ")
                .hasMessageContaining(problem);
    }

    @Test
    void aCrossJoinOfTwoLongTablesIsRefused() {
        assertThatThrownBy(() -> Query.parse(TABLES + "SELECT x FROM a CROSS JOIN b")
                        .withRows("a", 2)
                        .withRows("b", 3)
                        .job())
                .hasMessageContainingAll("line 3, column 17", "needs a table of one row");
    }

    @Test
    void whatWouldTakeTooLongToReadIsRefused() {
        assertThatThrownBy(() -> Query.parse(TABLES + "SELECT " + "(".repeat(99) + "x" + ")".repeat(99) + " FROM a"))
                .hasMessageContaining("nested 32 deep");
        assertThatThrownBy(() ->
                        Query.parse(TABLES + "SELECT " + "NULLIF(".repeat(20) + "x" + ", 1)".repeat(20) + " FROM a"))
                .hasMessageContaining("20000 parts");
        assertThatThrownBy(() -> Query.parse(TABLES + "SELECT x" + " * x".repeat(20) + " FROM a"))
                .hasMessageContaining("beyond 512 bits");
        assertThatThrownBy(() -> Query.parse(TABLES + "SELECT x" + "+x".repeat(30_000) + " FROM a"))
                .isInstanceOf(InvalidInputException.class);
    }
}
