package io.garblekit;

import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.StockingSession;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.store.MemoryStore;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One party's connection to its peer or peers, for any number of jobs of one protocol. {@link Job#join} makes one for a single job.
 * The parties make the same calls in the same order; calls block, and run one at a time.
 *
 * <p>Wrong values, and a batch that cannot fit, are refused before anything is sent, and leave it usable. Any other
 * failure is final: the call's outputs are lost, the connection ends, and all preprocessing, hidden values and OT seeds
 * shared with the peer are destroyed.
 */
public final class Partnership implements AutoCloseable {
    private static final String CALL = "the call";
    private static final String READY = "ready";
    private static final int CALL_BYTES = 160;

    private final Protocol protocol;
    private final List<String> parties;
    private final Peers peers;
    private final Toolkit toolkit;
    private final RecordStore store = new MemoryStore();
    private final Workers workers;
    private final PhaseMeter meter;
    private final AtomicLong executions = new AtomicLong();
    private final ReentrantLock calling = new ReentrantLock();
    private volatile @Nullable Session session;
    private volatile boolean closed;
    private volatile boolean inStep;
    private long hiddenValues;

    private Partnership(Protocol protocol, List<String> parties, int role, Network network, PartyOptions options) {
        this.protocol = protocol;
        this.parties = parties;
        this.toolkit = Toolkit.create(options.backend());
        this.peers = Peers.connect(protocol, parties, role, network);
        this.workers = new Workers(peers.last(), options.threads(), options.progress());
        this.meter = new PhaseMeter(peers);
    }

    /** Connects to the peer, checks that it has the same protocol and parties, and does the protocol's set-up. */
    public static Partnership open(Protocol protocol, List<String> parties, String self, Network network) {
        return open(protocol, parties, self, network, PartyOptions.defaults());
    }

    public static Partnership open(
            Protocol protocol, List<String> parties, String self, Network network, PartyOptions options) {
        return open(protocol, Job.requireParties(protocol, parties), null, self, network, options);
    }

    static Partnership open(
            Protocol protocol,
            List<String> parties,
            @Nullable Job onlyJob,
            String self,
            Network network,
            PartyOptions options) {
        int role = parties.indexOf(PartyNames.requireAmong(parties, self));
        Partnership partnership = new Partnership(protocol, parties, role, network, options);
        partnership.step(PhaseMeter.SETUP, () -> partnership.setUp(new Handshake(partnership.peers, onlyJob)));
        return partnership;
    }

    /** This party's side of a job with the same protocol and parties. Closing it leaves the connection open. */
    public Party party(Job job) {
        job.requireRunsOver(protocol, parties);
        return new Party(this, job, false);
    }

    /** Under {@code lego}, adds at least this much to the stock, as one batch. Larger batches are cheaper for each gate. */
    public void addStock(Stock amount) {
        if (!protocol.keepsStock() || amount.equals(Stock.NONE)) {
            throw new InvalidInputException(
                    protocol.keepsStock()
                            ? "the amount to stock is empty"
                            : protocol.name() + " keeps no stock; lego does");
        }
        exclusively(open -> {
            ((StockingSession) open).requireFeasible(amount);
            generate((StockingSession) open, amount, 1);
        });
    }

    /** What has been generated and not yet built into a circuit. */
    public Stock stock() {
        return liveSession().orElse(null) instanceof StockingSession open ? open.stock() : Stock.NONE;
    }

    public String name() {
        return peers.ownName();
    }

    /** Over all its jobs. */
    public Report report() {
        return new Report(protocol.name(), toolkit.kernel().name(), executions.get(), meter.phases());
    }

    /** Ends the connection and wipes what is left. A call under way fails, and wipes as it ends. */
    @Override
    public void close() {
        closed = true;
        peers.close();
        destroyIfClosedAndIdle();
    }

    Peers peers() {
        return peers;
    }

    Toolkit toolkit() {
        return toolkit;
    }

    Optional<Session> liveSession() {
        return closed ? Optional.empty() : Optional.ofNullable(session);
    }

    void countExecutions(int count) {
        executions.addAndGet(count);
    }

    /** Both parties number their hidden values alike. */
    Hidden keepHidden(int width, Buffer wires) {
        return new Hidden(this, ++hiddenValues, width, store.create(wires));
    }

    void generate(StockingSession open, Stock amount, long calls) {
        Terms terms = new Terms().add("call", "stock").add("amount", amount).add("slabs", calls);
        step(PhaseMeter.INDEPENDENT, () -> open.generate(amount, calls, announce(terms)));
    }

    /** Whoever speaks first names the call, so that it costs no round. Returns what compares the peer's call with ours. */
    Runnable announce(Terms call) {
        try (Arena arena = toolkit.arena()) {
            peers.sendIfFirst(CALL, call.writeTo(arena.take(CALL_BYTES)));
        }
        return () -> {
            try (Arena arena = toolkit.arena()) {
                peers.hearFromFirst(
                        CALL, arena.take(CALL_BYTES), (peer, theirs) -> call.requireSameAs(theirs, name(), peer));
            }
        };
    }

    /** Measures a step, and ends everything if it fails. What the peer is told never depends on a secret. */
    void step(String phase, Runnable work) {
        inStep = true;
        try {
            meter.measure(phase, work);
        } catch (Terms.Mismatch e) {
            abort(String.valueOf(e.getMessage()));
            throw new PeerException(String.valueOf(e.getMessage()), e);
        } catch (CheatingException e) {
            abort("a check failed on its side");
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
        peers.abort(publicReason);
        destroyIfClosedAndIdle();
    }

    void exclusively(Consumer<Session> call) {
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

    private void setUp(Handshake handshake) {
        Domain domain = handshake.run(toolkit);
        session = protocol.open(new Environment(
                peers.role(), peers.channels(), domain, toolkit, new HalfGates(toolkit), store, workers));
        // Without this, the quicker party's next phase would be charged for the other's set-up.
        peers.channels().values().forEach(channel -> channel.send(READY, Buffer.allocate(0)));
        peers.channels().values().forEach(channel -> channel.receive(READY, Buffer.allocate(0)));
    }
}
