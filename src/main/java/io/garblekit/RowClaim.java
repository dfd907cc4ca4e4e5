package io.garblekit;

import io.garblekit.annotation.Internal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a party of the runner says in the handshake about its executions, one for each row.
 *
 * @param batch the rows that it computes at a time; 0 if it has no file, and follows a peer that has
 * @param least the earliest row count from which it will go on
 * @param most the latest
 */
@Internal
public record RowClaim(long total, int batch, long least, long most) {
    /** As {@code most}, for a party that has no record of its own, and follows its peers. */
    public static final long ANY = Integer.MAX_VALUE;

    private static final Pattern TEXT = Pattern.compile("(\\d{1,18}) (\\d{1,9}) (\\d{1,18}) (\\d{1,18})");

    /** Where the parties start, and their batch, which is 0 if none of them has a file. */
    public record Agreed(long start, int batch) {}

    static Optional<RowClaim> read(String text, String peer) {
        if (text.isEmpty()) {
            return Optional.empty();
        }
        Matcher fields = TEXT.matcher(text);
        if (!fields.matches()) {
            throw new Terms.Mismatch(peer + " names impossible rows");
        }
        return Optional.of(new RowClaim(
                Long.parseLong(fields.group(1)),
                Integer.parseInt(fields.group(2)),
                Long.parseLong(fields.group(3)),
                Long.parseLong(fields.group(4))));
    }

    /** The latest start that suits all, by party. No peer can choose one before a party's {@code least}. */
    static Agreed agree(Map<String, RowClaim> claims) {
        if (claims.values().stream().map(RowClaim::total).distinct().count() > 1) {
            throw mismatch(
                    "the parties differ in executions, or rows",
                    claims,
                    claim -> "has " + claim.total,
                    "A party without a file gives the number with --executions");
        }
        List<Integer> batches = claims.values().stream()
                .map(RowClaim::batch)
                .filter(batch -> batch > 0)
                .distinct()
                .toList();
        if (batches.size() > 1) {
            throw mismatch("the parties differ in --batch", claims, claim -> "has " + claim.batch, "Give all the same");
        }
        long start = claims.values().stream().mapToLong(RowClaim::most).min().orElse(0);
        if (claims.values().stream().anyMatch(claim -> start < claim.least || start > claim.total)) {
            throw mismatch(
                    "the parties cannot resume from one row",
                    claims,
                    RowClaim::position,
                    "Give all --resume, or all a new output file");
        }
        return new Agreed(start, batches.isEmpty() ? 0 : batches.get(0));
    }

    String text() {
        return total + " " + batch + " " + least + " " + most;
    }

    private String position() {
        if (most == ANY) {
            return "has no output file";
        }
        return most == 0
                ? "starts at the beginning"
                : "has finished " + most + " rows, and goes back no further than " + least;
    }

    private static Terms.Mismatch mismatch(
            String what, Map<String, RowClaim> claims, Function<RowClaim, String> has, String remedy) {
        return new Terms.Mismatch(claims.entrySet().stream()
                .map(claim -> claim.getKey() + " " + has.apply(claim.getValue()))
                .collect(Collectors.joining(", and ", what + ": ", ". " + remedy)));
    }
}
