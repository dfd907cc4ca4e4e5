package io.garblekit.config;

import io.garblekit.security.InvalidInputException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys that a job may have. */
final class Keys {
    private static final String ANY = "NAME";
    private static final List<String> KNOWN = List.of(
            "protocol",
            "circuit",
            "bit-order",
            "scapi-01",
            "scapi-outputs",
            "garbler",
            "security",
            "bound",
            "bucket",
            "search",
            "leak-security",
            "psi",
            "ot",
            "opening",
            "slab",
            "circuits",
            "encoding",
            "save-bandwidth",
            "commitments",
            "hashing",
            "precompute",
            "transport",
            "timeout",
            "threads",
            "backend",
            "values.NAME.from",
            "values.NAME.type",
            "values.NAME.bit-order",
            "inputs.NAME",
            "outputs.NAME",
            "parties.NAME.address",
            "parties.NAME.certificate",
            "parties.NAME.bind",
            "parties.NAME.listen");

    private Keys() {}

    /** The keys that stand before any table, in the order in which a file lists them. */
    static Stream<String> topLevel() {
        return KNOWN.stream().filter(key -> !key.contains("."));
    }

    static void requireKnown(Setting setting) {
        requireAmong(KNOWN, setting.key(), setting.origin());
    }

    /** For a table without keys, which would otherwise go unnoticed. */
    static void requireKnownTable(String name, String origin) {
        requireAmong(List.of("inputs", "outputs", "values", "parties", "parties.NAME"), name, origin);
    }

    private static void requireAmong(List<String> known, String key, String origin) {
        String[] parts = key.split("\\.", -1);
        List<String> candidates = known.stream()
                .map(each -> each.replace(ANY, parts.length > 1 ? parts[1] : ANY))
                .toList();
        if (!candidates.contains(key)) {
            String nearest = Collections.min(candidates, Comparator.comparingInt(each -> distance(each, key)));
            throw new InvalidInputException(origin + ": unknown key '" + key + "'; did you mean '" + nearest + "'?");
        }
    }

    /** Edit distance, except that what either text has beyond its match costs half, to favour a shared start. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).map(j -> 2 * j).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = 2 * i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == Character.toLowerCase(b.charAt(j - 1)) ? 0 : 2);
                diagonal = row[j];
                int skipA = row[j] + (j == b.length() ? 1 : 2);
                int skipB = row[j - 1] + (i == a.length() ? 1 : 2);
                row[j] = Math.min(replaced, Math.min(skipA, skipB));
            }
        }
        return row[b.length()];
    }
}
