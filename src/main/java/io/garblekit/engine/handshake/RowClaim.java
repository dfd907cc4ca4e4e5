package io.garblekit.engine.handshake;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a party of the runner says in the handshake about its executions, one for each row. It computes {@code batch} rows at a
 * time, of which {@code part} fit in its memory together. Without a file its batch is 0, and it follows a peer. It will go on
 * from any row count between {@code least} and {@code most}, in the run with this id, which is empty if it knows none.
 */
public record RowClaim(long total, int batch, int part, long least, long most, Pairing pairing, String run) {
    private static final Pattern TEXT =
            Pattern.compile("(\\d{1,18}) (\\d{1,9}) ([1-9]\\d{0,8}) (\\d{1,18}) (\\d{1,18}) ("
                    + Arrays.stream(Pairing.values()).map(Pairing::name).collect(Collectors.joining("|"))
                    + ") ([0-9a-f]{64}|)");

    /** How a party's rows find their partners. */
    public enum Pairing {
        NO_FILE("no file"),
        /** By their order, which the columns that the files share must confirm. */
        BY_TESTED_ORDER("no --pair-by"),
        BY_ORDER("--pair-by order"),
        BY_COLUMN("--pair-by with a column");

        private final String flag;

        Pairing(String flag) {
            this.flag = flag;
        }
    }

    /**
     * What the claims come to. The batch is 0 if no party has a file, and {@code part} of its rows are computed together. The
     * parties keep the run's id in their records, so that those of different runs never resume together. The runners are the
     * parties that have made a claim, in the order of their roles; some of them have a file of inputs.
     */
    public record Agreed(
            long start,
            int batch,
            int part,
            Pairing pairing,
            String run,
            List<String> runners,
            List<String> withFiles) {
        /** Returns whether the rows are computed in the order of their ids. A lone file has no other to match. */
        public boolean sortsRows() {
            return pairing == Pairing.BY_COLUMN && withFiles.size() > 1;
        }
    }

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
                Integer.parseInt(fields.group(3)),
                Long.parseLong(fields.group(4)),
                Long.parseLong(fields.group(5)),
                Pairing.valueOf(fields.group(6)),
                fields.group(7)));
    }

    /** The claims are by party, and {@code newRun} is the id if they continue no run that has one. */
    static Agreed agree(Map<String, RowClaim> claims, String newRun) {
        Pairing pairing = common(
                claims,
                RowClaim::pairing,
                Pairing.NO_FILE,
                () -> mismatch(
                        "the parties differ in --pair-by",
                        claims,
                        claim -> "has " + claim.pairing.flag,
                        "Give the same to all that have a file"));
        List<String> withFiles = claims.keySet().stream()
                .filter(party -> requireNonNull(claims.get(party)).pairing != Pairing.NO_FILE)
                .toList();
        if (claims.values().stream().map(RowClaim::total).distinct().count() > 1) {
            throw mismatch(
                    "the parties differ in executions, or rows",
                    claims,
                    claim -> "has " + claim.total,
                    pairing == Pairing.BY_COLUMN && withFiles.size() == claims.size()
                            ? "So some ids are unmatched; every id must be in every file"
                            : "A party without a file gives the number with --executions");
        }
        int batch = common(
                claims,
                RowClaim::batch,
                0,
                () -> mismatch(
                        "the parties differ in --batch", claims, claim -> "has " + claim.batch, "Give all the same"));
        long start = latestStart(claims, batch);
        String run = start == 0
                ? ""
                : common(
                        claims,
                        RowClaim::run,
                        "",
                        () -> new Terms.Mismatch(
                                "the parties would resume different runs. Start afresh, with a new output file at each"));
        int part = claims.values().stream()
                .filter(claim -> claim.batch > 0)
                .mapToInt(RowClaim::part)
                .min()
                .orElse(0);
        return new Agreed(
                start, batch, part, pairing, run.isEmpty() ? newRun : run, List.copyOf(claims.keySet()), withFiles);
    }

    String text() {
        return total + " " + batch + " " + part + " " + least + " " + most + " " + pairing + " " + run;
    }

    /** Returns the latest end of a batch that suits all. No peer can choose one before a party's {@code least}. */
    private static long latestStart(Map<String, RowClaim> claims, int batch) {
        long latest = claims.values().stream().mapToLong(RowClaim::most).min().orElse(0);
        boolean atEnd = claims.values().stream().allMatch(claim -> claim.total == latest);
        long start = atEnd || batch == 0 ? latest : latest - latest % batch;
        if (claims.values().stream().anyMatch(claim -> start < claim.least || start > claim.total)) {
            throw mismatch(
                    "the parties cannot resume from one row",
                    claims,
                    RowClaim::position,
                    "Give all --resume, or all a new output file. One that has no record, and unchanged inputs, gives"
                            + " the finished rows with --resume-from");
        }
        return start;
    }

    /** Returns the one value that the claims have beside {@code none}, or else {@code none}. */
    private static <T> T common(
            Map<String, RowClaim> claims, Function<RowClaim, T> field, T none, Supplier<Terms.Mismatch> otherwise) {
        List<T> values = claims.values().stream()
                .map(field)
                .filter(value -> !none.equals(value))
                .distinct()
                .toList();
        if (values.size() > 1) {
            throw otherwise.get();
        }
        return values.isEmpty() ? none : values.get(0);
    }

    private String position() {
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
