package io.garblekit;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.circuit.Port;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One party's live side of a job. The parties make the same calls in the same order; calls block, and run one at a time.
 *
 * <p>Wrong values are refused before anything is sent, and leave the party usable. Any other failure is final: the
 * connection ends, and all preprocessing and OT seeds shared with the peer are destroyed.
 */
public final class Party implements AutoCloseable {
    static final String CALL = "the call";
    static final String SEALED_OUTPUT = "the garbler's sealed output";

    private static final String READY = "ready";
    private static final int CALL_BYTES = 160;

    private final Job job;
    private final int role;
    private final Channel channel;
    private final Toolkit toolkit;
    private final Computation computation;
    private final RecordStore store = new MemoryStore();
    private final Workers workers;
    private final PhaseMeter meter;
    private final AtomicLong executions = new AtomicLong();
    private @Nullable Session session;

    private Party(Job job, int role, Toolkit toolkit, Channel channel, PartyOptions options) {
        this.job = job;
        this.role = role;
        this.toolkit = toolkit;
        this.channel = channel;
        this.computation = job.wiring().computation();
        this.workers = new Workers(channel, options.threads(), options.progress());
        this.meter = new PhaseMeter(channel);
    }

    static Party join(Job job, int role, Network network, PartyOptions options) {
        Toolkit toolkit = Toolkit.create(options.backend());
        Channel channel = network.connect(job.parties().get(role), job.parties().get(1 - role));
        Party party = new Party(job, role, toolkit, channel, options);
        party.setUp();
        return party;
    }

    /** Prepares so many more executions, as one batch. Larger batches are cheaper for each execution. */
    public synchronized void preprocess(int count) {
        if (count < 1) {
            throw new InvalidInputException("preprocess needs at least one execution");
        }
        Session open = requireOpen();
        step(PhaseMeter.OFFLINE, () -> {
            agreeOnCall("preprocess", count);
            open.preprocess(computation, count);
            return count;
        });
    }

    /** Runs one execution, preparing it first if none is in stock. */
    public Outputs compute(Values inputs) {
        return computeAll(List.of(inputs)).get(0);
    }

    /** Runs one execution for each of the inputs, many in the same rounds. What is not in stock is prepared as one batch. */
    public synchronized List<Outputs> computeAll(List<Values> inputs) {
        Session open = requireOpen();
        List<Port> ports = job.inputsOf(name());
        List<Bits> wires =
                inputs.stream().map(values -> values.toWires(ports, name())).toList();
        if (wires.size() > open.available(computation)) {
            preprocess(wires.size() - open.available(computation));
        }
        List<Outputs> outputs = new ArrayList<>();
        while (outputs.size() < wires.size()) {
            int left = wires.size() - outputs.size();
            List<Bits> batch =
                    wires.subList(outputs.size(), outputs.size() + Math.min(left, open.batchLimit(computation)));
            outputs.addAll(step(PhaseMeter.ONLINE, () -> {
                agreeOnCall("compute", left);
                return role == Wiring.GARBLER ? computeAsGarbler(open, batch) : computeAsEvaluator(open, batch);
            }));
            executions.addAndGet(batch.size());
        }
        return List.copyOf(outputs);
    }

    /** The executions that can run without more preprocessing; {@link Integer#MAX_VALUE} if the protocol needs none. */
    public synchronized int available() {
        return session == null ? 0 : session.available(computation);
    }

    public String name() {
        return job.parties().get(role);
    }

    public Report report() {
        return new Report(job.protocol().name(), toolkit.kernel().name(), executions.get(), meter.phases());
    }

    /** Ends the connection and wipes what is left. A call under way on another thread fails. */
    @Override
    public void close() {
        channel.close();
        destroy();
    }

    private synchronized void setUp() {
        step(PhaseMeter.SETUP, () -> {
            Domain domain = Handshake.run(job, role, channel, toolkit);
            session = job.protocol()
                    .open(new Environment(role, channel, domain, toolkit, new HalfGates(toolkit), store, workers));
            // Without this, the quicker party's next phase would be charged for the other's set-up.
            channel.send(READY, Buffer.allocate(0));
            return channel.receive(READY, Buffer.allocate(0));
        });
    }

    private List<Outputs> computeAsGarbler(Session open, List<Bits> batch) {
        Seal seal = job.wiring().seal();
        List<Bits> keys = Stream.generate(() -> Bits.random(seal.keyBits(), toolkit.random()))
                .limit(batch.size())
                .toList();
        open.compute(
                computation,
                IntStream.range(0, batch.size())
                        .mapToObj(i -> batch.get(i).append(keys.get(i)))
                        .toList());

        List<Port> ports = job.outputsOf(name());
        try (Arena arena = toolkit.arena()) {
            Buffer sealed = arena.take(batch.size(), Bits.bytesFor(seal.sealedBits()));
            if (sealed.size() > 0) {
                channel.receive(SEALED_OUTPUT, sealed);
            }
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> seal.open(Bits.read(sealed.part(i, batch.size()), seal.sealedBits()), keys.get(i)))
                    .map(wires -> new Outputs(ports, wires))
                    .toList();
        }
    }

    private List<Outputs> computeAsEvaluator(Session open, List<Bits> batch) {
        List<Bits> results = open.compute(computation, batch);

        List<Port> ports = job.outputsOf(name());
        int ownBits = Port.totalWidth(ports);
        int sealedBits = job.wiring().seal().sealedBits();
        if (sealedBits > 0) {
            try (Arena arena = toolkit.arena()) {
                Buffer sealed = arena.take(batch.size(), Bits.bytesFor(sealedBits));
                for (int i = 0; i < batch.size(); i++) {
                    results.get(i).slice(ownBits, sealedBits).writeTo(sealed.part(i, batch.size()));
                }
                channel.send(SEALED_OUTPUT, sealed);
            }
        }
        return results.stream()
                .map(wires -> new Outputs(ports, wires.slice(0, ownBits)))
                .toList();
    }

    /** The evaluator speaks first in every phase, so naming the call costs no round. */
    private void agreeOnCall(String call, int count) {
        Terms terms = new Terms().add("call", call).add("executions", count).add("circuit", computation.digest());
        try (Arena arena = toolkit.arena()) {
            if (role == Wiring.EVALUATOR) {
                channel.send(CALL, terms.writeTo(arena.take(CALL_BYTES)));
            } else {
                terms.requireSameAs(
                        channel.receive(CALL, arena.take(CALL_BYTES)),
                        name(),
                        job.parties().get(Wiring.EVALUATOR));
            }
        }
    }

    /** Measures a step, and destroys everything if it fails. What the peer is told never depends on a secret. */
    private <T> T step(String phase, Supplier<T> work) {
        try {
            return meter.measure(phase, work);
        } catch (Terms.Mismatch e) {
            abort(String.valueOf(e.getMessage()));
            throw new PeerException(String.valueOf(e.getMessage()), e);
        } catch (CheatingException e) {
            abort("a check of our messages failed on its side");
            throw e;
        } catch (InvalidInputException e) {
            abort("it cannot run this batch; see its own error");
            throw e;
        } catch (RuntimeException | Error e) {
            abort("it failed or timed out; see its own error");
            throw e;
        }
    }

    private void abort(String publicReason) {
        channel.abort(publicReason);
        destroy();
    }

    private synchronized void destroy() {
        if (session != null) {
            session.close();
            session = null;
        }
        store.close();
        workers.close();
    }

    private Session requireOpen() {
        if (session == null) {
            throw new IllegalStateException(name() + " is closed, or has failed; its preprocessing is destroyed");
        }
        return session;
    }
}
