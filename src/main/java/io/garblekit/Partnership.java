package io.garblekit;

import static java.util.Objects.requireNonNull;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.MemoryAccount;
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
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One party's connection to its peer or peers, for any number of jobs of one protocol. {@link Job#join} makes one for a single job.
 * The parties make the same calls in the same order; calls run one at a time. Asynchronous calls run in the order in which
 * they were made, and throw at once for wrong values. An interruption is final, and so is any future that fails or is cancelled.
 *
 * <p>Wrong values, and a batch that cannot fit, are refused before anything is sent, and leave it usable. Any other
 * failure is final: the call's outputs are lost, the connection ends, and all that is in memory is destroyed: preprocessing, hidden
 * values and OT seeds. What is in a store stays for the next connection, unless the peer has failed a check.
 */
public final class Partnership implements AutoCloseable {
    private static final Step CALL = new Step("connection/call", "the call");
    private static final Step READY = new Step("connection/ready", "ready");
    private static final int CALL_BYTES = 160;

    private final Protocol protocol;
    private final List<String> parties;
    private final Peers peers;
    private final PartyOptions options;
    private final Toolkit toolkit;
    private final MemoryAccount memory;
    private final Custody custody;
    private final Workers workers;
    private final PhaseMeter meter;
    private final AtomicLong executions = new AtomicLong();
    private final Lifeline lifeline;
    private final CallQueue queue;
    private volatile @Nullable Session session;
    private volatile @Nullable Agreement agreed;
    private @Nullable Request unsent;
    private long hiddenValues;

    private Partnership(Peers peers, PartyOptions options) {
        this.protocol = peers.protocol();
        this.parties = peers.parties();
        this.peers = peers;
        this.options = options;
        this.toolkit = options.toolkit();
        // The peer waits meanwhile, and must still be there for the work or for the refusal.
        this.memory = new MemoryAccount(peers.last().timeout().dividedBy(2), this::hasEnded);
        this.custody = new Custody(options, peers.names(), memory);
        this.workers = new Workers(peers.last(), options.threads(), options.progress(), options.executor());
        this.meter = new PhaseMeter(peers);
        this.lifeline = new Lifeline(peers, custody, this::wipe);
        this.queue = new CallQueue(
                AsyncCall.executorOf(options), () -> abort("it has cancelled a call, or could not make it"));
    }

    /** Connects to the peer, checks that it has the same protocol and parties, and does the protocol's set-up. */
    public static Partnership open(Protocol protocol, List<String> parties, String self, Network network) {
        return open(protocol, parties, self, network, PartyOptions.defaults());
    }

    public static Partnership open(
            Protocol protocol, List<String> parties, String self, Network network, PartyOptions options) {
        Peers peers = Peers.connect(protocol, Job.requireParties(protocol, parties), self, network, options);
        return open(peers, null, Stance.Purpose.CALLS, options, handshake -> {});
    }

    /** Cancelling the future gives up the attempt. */
    public static CompletableFuture<Partnership> openAsync(
            Protocol protocol, List<String> parties, String self, Network network, PartyOptions options) {
        return AsyncCall.open(options, () -> open(protocol, parties, self, network, options), Partnership::close);
    }

    /** Takes over the channels. {@code meetOthers} adds those that are still missing. */
    static Partnership open(
            Peers peers,
            @Nullable Job onlyJob,
            Stance.Purpose purpose,
            PartyOptions options,
            Consumer<Handshake> meetOthers) {
        try {
            Partnership partnership = new Partnership(peers, options);
            partnership.lifeline.exclusively(() -> partnership.step(
                    PhaseMeter.SETUP, () -> partnership.setUp(onlyJob, Stance.of(purpose, options), meetOthers)));
            return partnership;
        } catch (RuntimeException | Error e) {
            peers.abort(Lifeline.publicReason(e));
            throw e;
        }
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
        if (isServed()) {
            throw new InvalidInputException("a server takes no order for stock; preprocess instead");
        }
        exclusively(open -> {
            ((StockingSession) open).requireFeasible(amount);
            generate((StockingSession) open, amount, 1);
        });
    }

    /** {@link #addStock}, in turn with the other asynchronous calls. */
    public CompletableFuture<Void> addStockAsync(Stock amount) {
        return submit(() -> addStock(amount));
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

    /** For a check of the application's own, on the outputs: does all that a failed check of the protocol does. */
    public void reportCheating(CheatingException failure) {
        lifeline.fail(failure);
    }

    @Internal
    public RowClaim.Agreed rows() {
        return requireNonNull(agreed).rows();
    }

    /** Returns when the other runners have their last rows too, so that none will need to resume. */
    @Internal
    public void finishRows() {
        if (requireNonNull(agreed).allClaimRows()) {
            converse(this::meet);
        }
    }

    /**
     * Ends the connection once the peers have all that was sent, and wipes what is left. It throws a {@link PeerException}
     * if they do not confirm that, unless a call has failed already. A call under way fails, and wipes as it ends.
     */
    @Override
    public void close() {
        lifeline.close();
    }

    Peers peers() {
        return peers;
    }

    Toolkit toolkit() {
        return toolkit;
    }

    Custody custody() {
        return custody;
    }

    PartyOptions options() {
        return options;
    }

    /** Whether the peers are servers. */
    boolean isServed() {
        return requireNonNull(agreed).isServed();
    }

    Optional<Session> liveSession() {
        return lifeline.isClosed() ? Optional.empty() : Optional.ofNullable(session);
    }

    void countExecutions(int count) {
        executions.addAndGet(count);
    }

    /** Both parties number their hidden values alike. */
    Hidden keepHidden(int width, Buffer wires) {
        return new Hidden(this, ++hiddenValues, width, custody.records().create(wires));
    }

    void generate(StockingSession open, Stock amount, long calls) {
        Terms terms = new Terms().add("call", "stock").add("amount", amount).add("slabs", calls);
        step(PhaseMeter.INDEPENDENT, () -> {
            open.generate(amount, calls, announce(terms));
            custody.confirmStored();
        });
    }

    /** Whoever speaks first names the call, so that it costs no round. Returns what compares the peer's call with ours. */
    Runnable announce(Terms call) {
        try (Arena arena = toolkit.arena()) {
            Buffer terms = call.writeTo(arena.take(CALL_BYTES));
            Request request = unsent;
            unsent = null;
            if (request == null) {
                peers.sendIfFirst(CALL, terms);
            } else {
                peers.coalesce(() -> {
                    request.sendTo(peers, arena);
                    peers.sendIfFirst(CALL, terms);
                });
            }
        }
        return () -> {
            try (Arena arena = toolkit.arena()) {
                peers.hearFromFirst(
                        CALL, arena.take(CALL_BYTES), (peer, theirs) -> call.requireSameAs(theirs, name(), peer));
            }
        };
    }

    /** Measures a step, and ends everything if it fails. */
    void step(String phase, Runnable work) {
        lifeline.guard(() -> meter.measure(phase, () -> {
            work.run();
            peers.wipeSpent();
        }));
    }

    /** A call of a few small messages that belong to no phase. */
    void converse(Consumer<Arena> messages) {
        lifeline.exclusively(() -> lifeline.guard(() -> {
            try (Arena arena = toolkit.arena()) {
                messages.accept(arena);
            }
        }));
    }

    void abort(String publicReason) {
        lifeline.abort(publicReason);
    }

    /** Servers hear the request when the call first speaks, so a call that is refused here costs them nothing. */
    void exclusively(Request request, Consumer<Session> call) {
        exclusively(open -> {
            unsent = isServed() ? request : null;
            call.accept(open);
        });
    }

    void exclusively(Consumer<Session> call) {
        queue.requireNoneWaiting();
        lifeline.exclusively(() -> {
            try {
                call.accept(requireNonNull(session));
            } catch (PeerException e) {
                // A wait for memory can end so before any step has begun, and the peer still makes this call.
                abort(Lifeline.publicReason(e));
                throw e;
            } finally {
                memory.release();
            }
        });
    }

    /** For the running call's values. */
    void reserveHeap(long bytes) {
        memory.reserve(0, bytes);
    }

    <T> CompletableFuture<T> submit(Supplier<T> call) {
        return queue.submit(call);
    }

    CompletableFuture<Void> submit(Runnable call) {
        return queue.<Void>submit(() -> {
            call.run();
            return null;
        });
    }

    private boolean hasEnded() {
        return lifeline.isClosed();
    }

    private void wipe() {
        try (memory;
                custody;
                workers) {
            Optional.ofNullable(session).ifPresent(Session::close);
        } finally {
            session = null;
            toolkit.pool().retire();
        }
    }

    private void setUp(@Nullable Job onlyJob, Stance own, Consumer<Handshake> meetOthers) {
        try (Arena arena = toolkit.arena()) {
            Handshake handshake = new Handshake(peers, onlyJob, own, toolkit, arena);
            meetOthers.accept(handshake);
            Agreement agreement = handshake.conclude();
            agreed = agreement;
            countMemory(agreement);
            custody.open(agreement, toolkit, lifeline::abort);
            session = protocol.open(new Environment(
                    peers.role(),
                    peers.channels(),
                    agreement.domain(),
                    toolkit,
                    new HalfGates(toolkit),
                    custody.records(),
                    workers,
                    custody.challenges()));
            custody.finishSetUp();
            // Without this, the quicker party's next phase would be charged for the other's set-up.
            meet(arena);
        }
    }

    private void countMemory(Agreement agreement) {
        memory.belongTo(ByteBuffer.wrap(agreement.domain().tag()));
        memory.add(toolkit.pool());
        peers.channels().values().forEach(channel -> channel.countMemoryIn(memory));
    }

    private void meet(Arena arena) {
        peers.sendToAll(READY, arena.take(0));
        peers.channels().values().forEach(channel -> channel.receive(READY, arena.take(0)));
    }
}
