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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One party's live side of a job. The parties make the same calls in the same order; calls block, and run one at a time.
 *
 * <p>Wrong values, and a batch that cannot fit, are refused before anything is sent, and leave the party usable. Any
 * other failure is final: the call's outputs are lost, the connection ends, and all preprocessing and OT seeds shared
 * with the peer are destroyed.
 */
public final class Party implements AutoCloseable {
    private static final String CALL = "the call";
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
    private final ReentrantLock calling = new ReentrantLock();
    private volatile @Nullable Session session;
    private volatile boolean closed;
    private volatile boolean inStep;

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
        party.step(PhaseMeter.SETUP, party::setUp);
        return party;
    }

    /** Prepares so many more executions, as one batch. Larger batches are cheaper for each execution. */
    public void preprocess(int count) {
        if (count < 1) {
            throw new InvalidInputException("preprocess needs at least one execution");
        }
        exclusively(open -> {
            open.requireFeasible(computation, count);
            step(PhaseMeter.OFFLINE, () -> open.preprocess(computation, count, announceCall("preprocess", count)));
        });
    }

    /** Runs one execution, preparing it first if none is in stock. */
    public Outputs compute(Values inputs) {
        return computeAll(List.of(inputs)).get(0);
    }

    /** Runs one execution for each of the inputs, many in the same rounds. What is not in stock is prepared as one batch. */
    public List<Outputs> computeAll(List<Values> inputs) {
        List<Port> inputPorts = job.inputsOf(name());
        List<Port> outputPorts = job.outputsOf(name());
        List<Bits> wires = inputs.stream()
                .map(values -> values.toWires(inputPorts, name()))
                .toList();
        List<Bits> results = new ArrayList<>();
        exclusively(open -> {
            if (wires.size() > open.available(computation)) {
                preprocess(wires.size() - open.available(computation));
            }
            while (results.size() < wires.size()) {
                List<Bits> left = wires.subList(results.size(), wires.size());
                List<Bits> batch = left.subList(0, Math.min(left.size(), open.batchLimit(computation)));
                step(PhaseMeter.ONLINE, () -> {
                    Runnable hearCall = announceCall("compute", left.size());
                    // Counted first: the peer may get its outputs from an execution that fails for us.
                    executions.addAndGet(batch.size());
                    results.addAll(new Delivery(job.wiring(), open, channel, toolkit).compute(role, batch, hearCall));
                });
            }
        });
        return results.stream().map(result -> new Outputs(outputPorts, result)).toList();
    }

    /** The executions that can run without more preprocessing; {@link Integer#MAX_VALUE} if the protocol needs none. */
    public int available() {
        Session open = session;
        return open == null || closed ? 0 : open.available(computation);
    }

    public String name() {
        return job.parties().get(role);
    }

    public Report report() {
        return new Report(job.protocol().name(), toolkit.kernel().name(), executions.get(), meter.phases());
    }

    /** Ends the connection and wipes what is left. A call under way fails, and wipes as it ends. */
    @Override
    public void close() {
        closed = true;
        channel.close();
        destroyIfClosedAndIdle();
    }

    private void setUp() {
        Domain domain = Handshake.run(job, role, channel, toolkit);
        session = job.protocol()
                .open(new Environment(role, channel, domain, toolkit, new HalfGates(toolkit), store, workers));
        // Without this, the quicker party's next phase would be charged for the other's set-up.
        channel.send(READY, Buffer.allocate(0));
        channel.receive(READY, Buffer.allocate(0));
    }

    /** Whoever speaks first names the call, so that it costs no round. Returns what compares the peer's call with ours. */
    private Runnable announceCall(String call, int count) {
        Terms terms = new Terms().add("call", call).add("executions", count).add("circuit", computation.digest());
        if (job.wiring().speaksFirst(role)) {
            try (Arena arena = toolkit.arena()) {
                channel.send(CALL, terms.writeTo(arena.take(CALL_BYTES)));
            }
        }
        return () -> {
            if (job.wiring().speaksFirst(1 - role)) {
                try (Arena arena = toolkit.arena()) {
                    terms.requireSameAs(
                            channel.receive(CALL, arena.take(CALL_BYTES)),
                            name(),
                            job.parties().get(1 - role));
                }
            }
        };
    }

    /** Measures a step, and ends everything if it fails. What the peer is told never depends on a secret. */
    private void step(String phase, Runnable work) {
        inStep = true;
        try {
            meter.measure(phase, work);
        } catch (Terms.Mismatch e) {
            abort(String.valueOf(e.getMessage()));
            throw new PeerException(String.valueOf(e.getMessage()), e);
        } catch (CheatingException e) {
            abort("a check of our messages failed on its side");
            throw e;
        } catch (RuntimeException | Error e) {
            abort("it failed or timed out; see its own error");
            throw e;
        } finally {
            inStep = false;
        }
    }

    private void abort(String publicReason) {
        closed = true;
        channel.abort(publicReason);
        destroyIfClosedAndIdle();
    }

    private void exclusively(Consumer<Session> call) {
        calling.lock();
        try {
            Session open = session;
            if (open == null || closed) {
                throw new IllegalStateException(name() + " is closed, or has failed; its preprocessing is destroyed");
            }
            if (inStep) {
                throw new IllegalStateException("a progress listener cannot start another call");
            }
            call.accept(open);
        } finally {
            calling.unlock();
            destroyIfClosedAndIdle();
        }
    }

    /** Never waits for a running call, which may itself be waiting for the thread that closes. */
    private void destroyIfClosedAndIdle() {
        if (closed && !calling.isHeldByCurrentThread() && calling.tryLock()) {
            try (store;
                    workers) {
                Optional.ofNullable(session).ifPresent(Session::close);
            } finally {
                calling.unlock();
            }
        }
    }
}
