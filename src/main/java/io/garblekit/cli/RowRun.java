package io.garblekit.cli;

import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Values;
import io.garblekit.config.Batches;
import io.garblekit.csv.InputFile;
import io.garblekit.csv.Results;
import io.garblekit.engine.PartyConnection;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.memory.Bits;
import io.garblekit.program.AllParties;
import io.garblekit.program.ProgressBar;
import io.garblekit.program.RunSummary;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Streams the rows through the parties. While they compute one batch, it writes the last and reads the next. */
final class RowRun {
    /** {@code inputs} has a list for each party. */
    private record Batch(List<List<String>> carried, List<List<Values>> inputs) {}

    private final RowFiles files;
    private final List<Party> parties;
    private final ProgressBar progress;
    private final RowClaim.Agreed agreed;
    private long read;
    private long written;

    RowRun(RowFiles files, List<Party> parties, ProgressBar progress) {
        this.files = files;
        this.parties = parties;
        this.progress = progress;
        this.agreed = parties.get(0).connection().agreement().rows();
        this.read = agreed.start();
        this.written = agreed.start();
    }

    List<RunSummary.Result> run() {
        if (sorts()) {
            useIdOrder();
        }
        files.history.setRun(agreed.run());
        files.results.ifPresent(results -> results.startAfter(agreed.start()));
        if (agreed.start() > 0) {
            progress.say("resuming after " + agreed.start() + " of " + files.total + " rows");
        }
        List<List<Outputs>> last;
        try {
            files.input.ifPresent(input -> input.skip(agreed.start()));
            last = computeAll();
            AllParties.run(parties.size(), index -> {
                finishRows(parties.get(index).connection());
                return index;
            });
        } catch (RuntimeException | Error e) {
            files.outputFile()
                    .ifPresent(file -> progress.say(file + " keeps the first " + written + " of " + files.total
                            + " rows" + (sorts() ? ", in the order of their ids" : "")
                            + (e instanceof CheatingException ? "" : "; --resume goes on from there")));
            throw e;
        }
        files.results.ifPresent(Results::complete);
        return IntStream.range(0, parties.size())
                .mapToObj(index -> resultOf(parties.get(index), last.get(index)))
                .toList();
    }

    /** Returns when the other runners have their last rows too, so that none will need to resume. */
    private static void finishRows(PartyConnection connection) {
        if (connection.agreement().allClaimRows()) {
            connection.awaitPeers();
        }
    }

    /** One process that plays all parties has each row whole, and so nothing to pair. */
    private boolean sorts() {
        return parties.size() == 1 && agreed.sortsRows();
    }

    private void useIdOrder() {
        if (files.input.isPresent()) {
            LongSupplier places = files.input.get().readInIdOrder();
            files.results.ifPresent(results -> results.sortBy(places));
        } else if (!files.local.outputs().isEmpty()) {
            progress.say("this party has no file, so its results come in the order of its peers' ids, sorted as text");
        }
    }

    /** Two garblers do not wait for each other, so one could else get further ahead than a resume goes back. */
    private boolean writesBeforeNextBatch() {
        List<String> all = files.local.job().parties();
        return parties.size() == 1
                && all.size() > 2
                && all.indexOf(parties.get(0).name()) < all.size() - 1;
    }

    /** Returns each party's outputs of the last batch. */
    private List<List<Outputs>> computeAll() {
        progress.rows(written, files.total);
        List<List<String>> carried = List.of();
        List<List<Outputs>> outputs = Collections.nCopies(parties.size(), List.of());
        for (Batch batch = readBatch(); !batch.carried().isEmpty(); ) {
            List<CompletableFuture<List<Outputs>>> running = start(batch);
            write(carried, outputs);
            carried = batch.carried();
            batch = readBatch();
            outputs = AllParties.collect(running);
            if (writesBeforeNextBatch()) {
                write(carried, outputs);
                carried = List.of();
            }
        }
        write(carried, outputs);
        return outputs;
    }

    private List<CompletableFuture<List<Outputs>>> start(Batch batch) {
        return IntStream.range(0, parties.size())
                .mapToObj(
                        index -> startInParts(parties.get(index), batch.inputs().get(index)))
                .toList();
    }

    private CompletableFuture<List<Outputs>> startInParts(Party party, List<Values> inputs) {
        CompletableFuture<List<Outputs>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (int first = 0; first < inputs.size(); first += agreed.part()) {
            List<Values> part = inputs.subList(first, Math.min(inputs.size(), first + agreed.part()));
            all = all.thenCombine(party.computeAllAsync(part), (earlier, outputs) -> {
                earlier.addAll(outputs);
                return earlier;
            });
        }
        return all;
    }

    private Batch readBatch() {
        int count = (int) Math.min(Math.min(agreed.batch(), Batches.LARGEST), files.total - read);
        read += count;
        List<InputFile.Row> rows = files.input
                .map(input -> input.read(count))
                .orElse(Collections.nCopies(count, new InputFile.Row(Map.of(), List.of())));
        List<List<Values>> byRow =
                rows.stream().map(row -> files.local.deal(row.values())).toList();
        return new Batch(
                rows.stream().map(InputFile.Row::carried).toList(),
                IntStream.range(0, parties.size())
                        .mapToObj(index ->
                                byRow.stream().map(row -> row.get(index)).toList())
                        .toList());
    }

    private void write(List<List<String>> carried, List<List<Outputs>> outputs) {
        if (!carried.isEmpty()) {
            files.results.ifPresent(results -> results.write(cellsOf(carried, outputs)));
            written += carried.size();
            progress.rows(written, files.total);
        }
    }

    private List<List<String>> cellsOf(List<List<String>> carried, List<List<Outputs>> outputs) {
        List<LocalParties.Output> columns = files.local.outputs();
        List<List<String>> rows = new ArrayList<>();
        for (int row = 0; row < carried.size(); row++) {
            List<String> cells = new ArrayList<>(carried.get(row));
            for (LocalParties.Output column : columns) {
                cells.add(files.local
                        .format()
                        .formatCell(column.port(), outputs.get(column.index()).get(row)));
            }
            rows.add(cells);
        }
        return rows;
    }

    /** Outputs that have gone into rows are not printed again. */
    private RunSummary.Result resultOf(Party party, List<Outputs> last) {
        boolean unseen = files.results.isEmpty() && !last.isEmpty();
        return new RunSummary.Result(
                party.name(),
                party.report(),
                unseen ? last.get(last.size() - 1) : new Outputs(List.of(), Bits.zeros(0)));
    }
}
