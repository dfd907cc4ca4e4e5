package io.garblekit.config;

import io.garblekit.io.Keywords;
import io.garblekit.io.TextFiles;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.Query;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns settings whose circuit is a SQL file into a query.
 *
 * @param settings the same settings, with the query's defaults for the protocol, the parties and the result spelled out
 */
public record QueryConfig(Query query, Settings settings) {
    private static final int MAX_BYTES = 1 << 20;
    private static final String RESULT = "outputs.result";

    public static QueryConfig of(Settings given) {
        Query parsed = parse(CircuitConfig.source(given).asPath());
        Query query = given.namesParties() ? parsed.withParties(given.parties().toArray(String[]::new)) : parsed;
        Settings settings = given.withDefault("protocol", query.protocol().name());
        query = query.withProtocol(JobConfig.protocol(settings));
        List<String> parties = query.parties();
        settings = settings.withParties(parties).withDefault(RESULT, parties.get(parties.size() - 1));
        Stream.of("inputs", "outputs", "values")
                .flatMap(section -> given.section(section).values().stream())
                .filter(setting -> !setting.key().equals(RESULT))
                .findFirst()
                .ifPresent(setting -> {
                    throw new InvalidInputException(setting.origin() + ": " + setting.key()
                            + " means nothing to a query, whose tables have their owners, and whose output is "
                            + RESULT);
                });

        query = query.withParties(JobConfig.roles(settings)).withResultTo(recipients(settings));
        for (Map.Entry<String, Setting> size : settings.section("tables").entrySet()) {
            Query before = query;
            query = size.getValue()
                    .as(rows ->
                            before.withRows(size.getKey().replaceFirst("\\.rows$", ""), Keywords.parseInteger(rows)));
        }
        return new QueryConfig(query, settings);
    }

    private static Query parse(Path file) {
        String sql = TextFiles.read(file, "the query", MAX_BYTES);
        try {
            InvalidInputException.unless(sql.indexOf('\uFFFD') < 0, "it is not text in UTF-8; save it so");
            return Query.parse(sql);
        } catch (InvalidInputException e) {
            String problem = String.valueOf(e.getMessage());
            throw new InvalidInputException(file + (problem.startsWith("line ") ? ", " : ": ") + problem, e);
        }
    }

    private static String[] recipients(Settings settings) {
        return settings.get(RESULT)
                .orElseThrow()
                .as(value -> value.equals(AccessConfig.PUBLIC)
                        ? AccessConfig.everyone(settings)
                        : AccessConfig.parties(value, settings));
    }
}
