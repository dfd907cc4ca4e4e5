package io.garblekit.protocol.lego;

import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The stock, as trays in the store, and the executions that are built from it. Taking either spends it. */
record StockStore(RecordStore store, long headBytes, StoredSetup.Name setup) {
    private static final String GATES = "trays of " + Trays.GATES + " gates";
    private static final String INPUTS = "trays of " + Trays.INPUTS + " inputs";
    private static final String OUTPUTS = "trays of " + Trays.OUTPUTS + " outputs";

    static final List<String> QUEUES = List.of(GATES, INPUTS, OUTPUTS);

    /** Consecutive trays whose buckets have one size. */
    record Run(int bucket, long gates) {}

    /** Some AND buckets: the commitments to each bucket's three wires and, for the evaluator alone, its gates and authenticators. */
    record Gates(int bucket, StoredRecord heads, StoredRecord buckets) {}

    /**
     * A tray of gates has so many bytes of heads, and then its buckets; its batch's note starts with their size. Every batch's
     * note ends with the name of the set-up.
     */
    static StockStore open(RecordStore store, long headBytes, StoredSetup.Name setup) {
        StockStore stock = new StockStore(store, headBytes, setup);
        stock.requireOwn(GATES, Integer.BYTES);
        stock.requireOwn(INPUTS, 0);
        stock.requireOwn(OUTPUTS, 0);
        return stock;
    }

    Stock amount() {
        return new Stock(
                (long) store.available(GATES) * Trays.GATES,
                (long) store.available(INPUTS) * Trays.INPUTS,
                (long) store.available(OUTPUTS) * Trays.OUTPUTS);
    }

    List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        for (RecordStore.Remainder batch : store.batches(GATES)) {
            int bucket = batch.note().getInt(0);
            long gates = (long) batch.records() * Trays.GATES;
            if (!runs.isEmpty() && runs.get(runs.size() - 1).bucket() == bucket) {
                gates += runs.remove(runs.size() - 1).gates();
            }
            runs.add(new Run(bucket, gates));
        }
        return runs;
    }

    void addGates(int bucket, List<StoredRecord> heads, List<StoredRecord> buckets) {
        Buffer note = Buffer.allocate(Integer.BYTES + setup.hash().size());
        note.putInt(0, bucket);
        note.put(Integer.BYTES, setup.hash().toArray());
        store.publish(
                GATES,
                note,
                IntStream.range(0, heads.size())
                        .mapToObj(tray -> store.join(List.of(heads.get(tray), buckets.get(tray))))
                        .toList());
    }

    void addTerminals(List<StoredRecord> inputs, List<StoredRecord> outputs) {
        store.publish(INPUTS, setup.hash(), inputs);
        store.publish(OUTPUTS, setup.hash(), outputs);
    }

    void addBuilt(Computation computation, List<StoredRecord> executions) {
        store.publish(computation.digest(), setup.hash(), executions);
    }

    List<StoredRecord> takeBuilt(Computation computation, int count) {
        requireOwn(computation.digest(), 0);
        return store.spend(computation.digest(), count);
    }

    /** Returns whole trays from the first run, which must have enough. */
    Gates takeGates(long count) {
        int trays = (int) Trays.needed(count, Trays.GATES);
        int bucket = trays == 0 ? 1 : runs().get(0).bucket();
        List<StoredRecord> heads = new ArrayList<>();
        List<StoredRecord> buckets = new ArrayList<>();
        for (StoredRecord tray : store.spend(GATES, trays)) {
            List<StoredRecord> parts = tray.split(headBytes, tray.length() - headBytes);
            heads.add(parts.get(0));
            buckets.add(parts.get(1));
        }
        return new Gates(bucket, store.join(heads), store.join(buckets));
    }

    long firstRunGates() {
        return runs().stream().findFirst().map(Run::gates).orElse(0L);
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

    private void requireOwn(String queue, int nameAt) {
        for (RecordStore.Remainder batch : store.batches(queue)) {
            if (!setup.fits(batch.note().slice(nameAt, batch.note().size() - nameAt))) {
                throw StoredSetup.mixed("stock that was made under another Δ");
            }
        }
    }
}
