package io.garblekit.protocol.lego;

import io.garblekit.preprocessing.RecordStore;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Stock;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The stock, as trays in the store. Taking a tray spends it. */
final class Shelf {
    private static final String GATES = "lego gates";
    private static final String HEADS = "lego heads";
    private static final String INPUTS = "lego inputs";
    private static final String OUTPUTS = "lego outputs";

    /** Consecutive trays whose buckets have one size. */
    record Run(int bucket, long gates) {}

    /**
     * Some AND buckets.
     *
     * @param heads the commitments to each bucket's three wires
     * @param buckets the evaluator's gates and authenticators; for the garbler, empty
     */
    record Gates(int bucket, StoredRecord heads, StoredRecord buckets) {}

    private final RecordStore store;
    private final Deque<Run> runs = new ConcurrentLinkedDeque<>();

    Shelf(RecordStore store) {
        this.store = store;
    }

    Stock stock() {
        return new Stock(
                (long) store.available(HEADS) * Trays.GATES,
                (long) store.available(INPUTS) * Trays.INPUTS,
                (long) store.available(OUTPUTS) * Trays.OUTPUTS);
    }

    List<Run> runs() {
        return List.copyOf(runs);
    }

    void addGates(int bucket, List<StoredRecord> heads, List<StoredRecord> buckets) {
        long gates = (long) heads.size() * Trays.GATES;
        if (!runs.isEmpty() && runs.getLast().bucket() == bucket) {
            gates += runs.removeLast().gates();
        }
        if (gates > 0) {
            runs.addLast(new Run(bucket, gates));
        }
        store.publish(HEADS, heads);
        store.publish(GATES, buckets);
    }

    void addTerminals(List<StoredRecord> inputs, List<StoredRecord> outputs) {
        store.publish(INPUTS, inputs);
        store.publish(OUTPUTS, outputs);
    }

    /** Whole trays from the first run, which must have enough. */
    Gates takeGates(long count) {
        int trays = (int) Trays.needed(count, Trays.GATES);
        if (trays == 0) {
            return new Gates(1, store.join(List.of()), store.join(List.of()));
        }
        Run run = runs.removeFirst();
        if (run.gates() > (long) trays * Trays.GATES) {
            runs.addFirst(new Run(run.bucket(), run.gates() - (long) trays * Trays.GATES));
        }
        return new Gates(run.bucket(), store.join(store.spend(HEADS, trays)), store.join(store.spend(GATES, trays)));
    }

    long firstRunGates() {
        return runs.isEmpty() ? 0 : runs.getFirst().gates();
    }

    /** Drops what is left of the first run. */
    void skipRun() {
        Gates rest = takeGates(firstRunGates());
        rest.heads().close();
        rest.buckets().close();
    }

    List<StoredRecord> takeInputs(int count) {
        return store.spend(INPUTS, (int) Trays.needed(count, Trays.INPUTS));
    }

    List<StoredRecord> takeOutputs(int count) {
        return store.spend(OUTPUTS, (int) Trays.needed(count, Trays.OUTPUTS));
    }
}
