package io.garblekit;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.FixedInput;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.StockingSession;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One party's live side of a job. Its calls, and what a failure destroys, are as {@link Partnership} describes. */
public final class Party implements AutoCloseable {
    /** The objects that stand for one execution's values. */
    private static final int HEAP_PER_EXECUTION = 256;

    private final Partnership partnership;
    private final Job job;
    private final Computation computation;
    private final boolean ownsConnection;

    Party(Partnership partnership, Job job, boolean ownsConnection) {
        this.partnership = partnership;
        this.job = job;
        this.computation = job.wiring().computation();
        this.ownsConnection = ownsConnection;
        partnership.custody().records().keepReady(computation.digest());
    }

    /**
     * Prepares so many more executions, as one batch. Larger batches are cheaper for each execution. Under {@code lego} it
     * builds them from the stock, after adding what that lacks.
     */
    public void preprocess(int count) {
        preprocess(count, Values.none());
    }

    /**
     * The same, with those of this party's inputs that all these executions will have, such as a key. Still give them to
     * {@link #compute}. Under {@code three-party} a garbler sends their labels ahead, and then refuses other values.
     */
    public void preprocess(int count, Values fixedInputs) {
        preparation(count, fixedInputs).run();
    }

    /** Runs one execution, preparing it first if none is prepared, as {@link #computeAll} does. */
    public Outputs compute(Values inputs) {
        return computeAll(List.of(inputs)).get(0);
    }

    /**
     * Runs one execution for each of the inputs, many in the same rounds. What is missing is prepared as one batch;
     * under {@code lego}, a slab at a time. With a store nothing is generated afresh: too few prepared executions, and under
     * {@code lego} too little stock to build them from, are a {@link StoreException}, which leaves the party usable.
     */
    public List<Outputs> computeAll(List<Values> inputs) {
        return computation(inputs).get();
    }

    /** {@link #preprocess(int, Values)}, in turn with the other asynchronous calls. */
    public CompletableFuture<Void> preprocessAsync(int count, Values fixedInputs) {
        return partnership.submit(preparation(count, fixedInputs));
    }

    /** {@link #compute}, in turn with the other asynchronous calls. */
    public CompletableFuture<Outputs> computeAsync(Values inputs) {
        Supplier<List<Outputs>> call = computation(List.of(inputs));
        return partnership.submit(() -> call.get().get(0));
    }

    /** {@link #computeAll}, in turn with the other asynchronous calls. */
    public CompletableFuture<List<Outputs>> computeAllAsync(List<Values> inputs) {
        return partnership.submit(computation(inputs));
    }

    /** The executions that can run without more preprocessing; {@link Integer#MAX_VALUE} if the protocol needs none. */
    public int available() {
        return partnership
                .liveSession()
                .map(open -> open.available(computation))
                .orElse(0);
    }

    /**
     * Opens a second connection, whose {@link #preprocess} adds to this party's store while this one computes. The peers must be
     * servers. When either connection ends, so does the other.
     */
    @Internal
    public Party openRefill(Network network) {
        if (!partnership.isServed() || !partnership.custody().isDurable()) {
            throw new InvalidInputException(
                    "refilling needs a store, a protocol that preprocesses, and peers that serve");
        }
        return job.join(name(), network, partnership.options(), Stance.Purpose.REFILLS);
    }

    /** Checks that the servers are there. They end a connection that has been idle for their timeout. */
    public void ping() {
        if (!partnership.isServed()) {
            throw new PeerException("the peers of " + name() + " are not servers");
        }
        partnership.converse(arena -> {
            Request.PING.sendTo(partnership.peers(), arena);
            partnership.peers().channels().values().forEach(server -> server.receive(Request.PONG, arena.take(0)));
        });
    }

    /** Whether a message of any peer has been received since this was last called. */
    @Internal
    public boolean takeHeard() {
        return partnership.peers().takeHeard();
    }

    public String name() {
        return partnership.name();
    }

    /** Of the whole connection. */
    public Report report() {
        return partnership.report();
    }

    /** The connection, for other jobs and for the stock. */
    public Partnership partnership() {
        return partnership;
    }

    /** If it came from {@link Job#join}, closes the connection. */
    @Override
    public void close() {
        if (ownsConnection) {
            partnership.close();
        }
    }

    boolean fitsWhatWasFixed(List<Values> inputs) {
        return partnership
                .liveSession()
                .map(open -> open.fitsWhatWasFixed(computation, toWires(inputs)))
                .orElse(true);
    }

    /** Checks the arguments now, and returns the call. */
    private Runnable preparation(int count, Values fixedInputs) {
        FixedInput fixed = fixedInputs.toFixed(job.inputsOf(name()), name());
        if (count < 1) {
            throw new InvalidInputException("preprocess needs at least one execution");
        }
        if (partnership.custody().isDurable()) {
            job.protocol().requireStorable();
        }
        return () -> partnership.exclusively(
                new Request(Request.Kind.PREPROCESS, count),
                open -> partnership.custody().prepare(() -> prepare(open, count, 1, fixed)));
    }

    private Supplier<List<Outputs>> computation(List<Values> inputs) {
        if (partnership.custody().isRefill()) {
            throw new InvalidInputException("a refill only prepares; compute on the party that opened it");
        }
        List<Bits> wires = toWires(inputs);
        List<Port> hiddenPorts = job.hiddenInputs();
        List<List<Hidden>> hidden = inputs.stream()
                .map(values -> values.toHidden(hiddenPorts, partnership))
                .toList();
        return () -> computeAll(wires, hidden);
    }

    private List<Outputs> computeAll(List<Bits> wires, List<List<Hidden>> hidden) {
        List<Outputs> results = new ArrayList<>();
        partnership.exclusively(new Request(Request.Kind.COMPUTE, wires.size()), open -> {
            if (!open.fitsWhatWasFixed(computation, wires)) {
                throw new InvalidInputException(
                        "an input differs from the value that was fixed for it in preprocessing");
            }
            partnership.reserveHeap(heapForResults(wires.size()));
            if (partnership.custody().isDurable() && open.available(computation) < wires.size()) {
                // A refill's batch that the client has already may still be on its way to a server's disk.
                partnership.custody().prepare(() -> requireStored(open, wires.size()));
            }
            if (!job.protocol().preprocesses()) {
                open.requireFeasible(computation, wires.size());
            }
            Schedule schedule = new Schedule(open, computation, wires.size());
            while (results.size() < wires.size()) {
                int left = wires.size() - results.size();
                int due = job.protocol().preparesOnRequestOnly() ? 0 : schedule.due(left);
                if (due > 0) {
                    prepare(open, due, schedule.parts(), FixedInput.NONE);
                }
                int end = results.size() + Math.min(left, open.batchLimit(computation));
                results.addAll(run(
                        open, wires.subList(results.size(), end), hidden.subList(results.size(), end), left, schedule));
            }
        });
        return List.copyOf(results);
    }

    private List<Bits> toWires(List<Values> inputs) {
        List<Port> ports = job.inputsOf(name());
        // A server gives the same values for every execution, and they may be wide.
        IdentityHashMap<Values, Bits> converted = new IdentityHashMap<>();
        return inputs.stream()
                .map(values -> converted.computeIfAbsent(values, unused -> values.toWires(ports, name())))
                .toList();
    }

    private long heapForResults(int executions) {
        return (long) executions * (HEAP_PER_EXECUTION + Bits.bytesFor(Port.totalWidth(job.outputsOf(name()))));
    }

    private void requireStored(Session open, int count) {
        int missing = count - open.available(computation);
        if (missing > 0
                && open instanceof StockingSession stocking
                && stocking.shortfall(computation, missing).equals(Stock.NONE)) {
            prepare(open, missing, 1, FixedInput.NONE);
        }
        StoreException.requirePrepared(count, open.available(computation));
    }

    private void prepare(Session open, int count, int parts, FixedInput fixed) {
        if (open instanceof StockingSession stocking) {
            stocking.requireFeasible(computation, count, parts);
            Stock missing = stocking.shortfall(computation, count);
            if (!missing.equals(Stock.NONE)) {
                partnership.generate(stocking, missing, parts);
            }
        } else {
            open.requireFeasible(computation, count);
        }
        partnership.step(PhaseMeter.OFFLINE, () -> {
            open.preprocess(computation, count, fixed, partnership.announce(call("preprocess", count)));
            partnership.custody().confirmStored();
        });
    }

    private List<Outputs> run(Session open, List<Bits> inputs, List<List<Hidden>> hidden, int left, Schedule schedule) {
        List<Port> ports = job.outputsOf(name());
        List<Outputs> outputs = new ArrayList<>();
        try (HiddenWires wires = new HiddenWires(partnership, job, open, hidden)) {
            StockingSession.Extras extras = wires.extras(schedule.parts());
            partnership.step(PhaseMeter.ONLINE, () -> {
                Runnable hearCall = partnership.announce(wires.describeIn(call("compute", left)));
                // Counted first: the peer may get its outputs from an execution that fails for us.
                partnership.countExecutions(inputs.size());
                Delivery.Run protocol = (whole, hearPeer) -> open instanceof StockingSession stocking
                        ? stocking.compute(computation, whole, extras, hearPeer)
                        : open.compute(computation, whole, hearPeer);
                new Delivery(job.wiring(), protocol, partnership.peers(), partnership.toolkit())
                        .compute(inputs, hearCall)
                        .forEach(result -> outputs.add(new Outputs(ports, result, wires.keepOutputs(outputs.size()))));
            });
        }
        return outputs;
    }

    private Terms call(String name, int count) {
        return new Terms().add("call", name).add("executions", count).add("job", job.digest());
    }
}
