package io.garblekit.engine;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.channel.Step;
import io.garblekit.engine.handshake.Agreement;
import io.garblekit.engine.handshake.Handshake;
import io.garblekit.engine.handshake.PeerHello;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.routing.CompiledJob;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.MemoryAccount;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Phase;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.protocol.spi.Session;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One party's connection to its peers. It does the handshake, opens the protocol's {@link Session}, and lets calls run
 * one at a time. A {@link JobRunner} makes the calls of one job.
 */
public final class PartyConnection implements AutoCloseable {
    private static final Step READY = new Step("connection/ready", "ready");

    private final Peers peers;
    private final ConnectionOptions options;
    private final Toolkit toolkit;
    private final ConnectionBans bans;
    private final ConnectionLifecycle lifecycle;
    private final MemoryAccount memory;
    private final ConnectionStorage storage;
    private final Workers workers;
    private final PhaseMeter meter;
    private final CallQueue queue;
    private final AtomicLong executions = new AtomicLong();
    private final AtomicLong hiddenValues = new AtomicLong();
    private volatile @Nullable Session session;
    private volatile @Nullable Agreement agreement;

    private PartyConnection(Peers peers, ConnectionOptions options, Toolkit toolkit) {
        this.peers = peers;
        this.options = options;
        this.toolkit = toolkit;
        this.bans = new ConnectionBans(options, peers.names());
        this.lifecycle = new ConnectionLifecycle(peers, bans);
        lifecycle.own(toolkit.pool()::retire);
        // The peer waits meanwhile, and must still be there for the work or for the refusal.
        this.memory =
                lifecycle.own(new MemoryAccount(peers.lastChannel().timeout().dividedBy(2), lifecycle::isClosed));
        this.storage = lifecycle.own(new ConnectionStorage(memory));
        lifecycle.own(bans);
        this.workers = lifecycle.own(
                new Workers(peers.lastChannel(), options.threads(), options.progress(), options.executor()));
        this.meter = new PhaseMeter(peers.protocol().phases());
        this.queue =
                new CallQueue(options.executorForCalls(), () -> abort("it has cancelled a call, or could not make it"));
    }

    /** Connects for any jobs of the protocol. */
    public static PartyConnection connect(
            ProtocolDescriptor protocol,
            List<String> parties,
            String self,
            Network network,
            ConnectionOptions options) {
        return connect(protocol, parties, null, self, network, options, PeerHello.Purpose.CALLS);
    }

    /** Connects for one job, which the handshake compares. */
    public static PartyConnection connect(
            CompiledJob job, String self, Network network, ConnectionOptions options, PeerHello.Purpose purpose) {
        return connect(job.definition().protocol(), job.definition().parties(), job, self, network, options, purpose);
    }

    /** Takes over a server's channel to its client, and connects to the other server if the job has one. */
    public static PartyConnection accept(
            CompiledJob job, Peers client, Handshake.OtherServers otherServers, ConnectionOptions options) {
        return open(client, job, options, options.toolkits(), PeerHello.Purpose.SERVES, otherServers);
    }

    public Peers peers() {
        return peers;
    }

    public Toolkit toolkit() {
        return toolkit;
    }

    public ConnectionOptions options() {
        return options;
    }

    public Agreement agreement() {
        return requireNonNull(agreement);
    }

    public PhaseMeter meter() {
        return meter;
    }

    /** Returns how many executions have begun, whether they ended or not. */
    public long executions() {
        return executions.get();
    }

    public Stock stock() {
        return liveSession()
                .flatMap(Session::stockKeeper)
                .map(Session.StockKeeper::stock)
                .orElse(Stock.NONE);
    }

    public void addStock(Stock amount) {
        call(Optional.empty(), (open, call) -> {
            Session.StockKeeper keeper = open.stockKeeper()
                    .orElseThrow(
                            () -> new InvalidInputException(peers.protocol().name() + " keeps no stock; lego does"));
            if (amount.equals(Stock.NONE)) {
                throw new InvalidInputException("the amount to stock is empty");
            }
            if (agreement().isServed()) {
                throw new InvalidInputException("a server takes no order for stock; preprocess instead");
            }
            call.prepare(keeper.generation(amount), "");
        });
    }

    /** Runs a call on another thread, after those that were submitted before it. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Supplier<T> call) {
        return queue.submit(call);
    }

    /** Queues a call that has no result. */
    public CompletableFuture<Void> submitTask(Runnable call) {
        return queue.<Void>submit(() -> {
            call.run();
            return null;
        });
    }

    /** Runs a few small messages that belong to no phase, and ends the connection if that fails. */
    public void exchange(Consumer<Arena> messages) {
        lifecycle.exclusively(() -> lifecycle.runOrEndConnection(() -> {
            try (Arena arena = toolkit.arena()) {
                messages.accept(arena);
            }
        }));
    }

    /** Runs further messages that count as part of the set-up. */
    public void continueSetUp(Runnable messages) {
        call(Optional.empty(), (open, call) -> call.runStage(Phase.SETUP, messages));
    }

    /** Returns once every peer has called this too. */
    public void awaitPeers() {
        exchange(this::exchangeReady);
    }

    /** Destroys all that is prepared with these peers. */
    public void destroyPrepared() {
        call(Optional.empty(), (open, call) -> storage.records().clear());
    }

    /** Ends the connection as a failure of one of its calls would. */
    public void fail(Throwable failure) {
        lifecycle.fail(failure);
    }

    /** Ends the connection at once. The peers hear the reason, which must not depend on any secret. */
    public void abort(String publicReason) {
        lifecycle.abort(publicReason);
    }

    @Override
    public void close() {
        lifecycle.close();
    }

    ConnectionStorage storage() {
        return storage;
    }

    Optional<Session> liveSession() {
        return lifecycle.isClosed() ? Optional.empty() : Optional.ofNullable(session);
    }

    /** Runs one call once no other is running. Only servers are sent the request. */
    void call(Optional<Request> request, BiConsumer<Session, Call> work) {
        queue.requireNoneWaiting();
        lifecycle.exclusively(() -> {
            try {
                work.accept(
                        requireNonNull(session),
                        newCall(request.filter(unused -> agreement().isServed())));
            } catch (PeerException e) {
                // A wait for memory can end so before any stage has begun, and the peer still makes this call.
                abort(ConnectionLifecycle.publicReason(e));
                throw e;
            } finally {
                memory.release();
            }
        });
    }

    /** Reserves heap until the running call ends. */
    void reserveHeap(long bytes) {
        memory.reserve(0, bytes);
    }

    void countExecutions(int count) {
        executions.addAndGet(count);
    }

    HiddenValue keepHidden(int width, Buffer wires) {
        return new HiddenValue(
                storage.records(),
                hiddenValues.incrementAndGet(),
                width,
                storage.records().create(wires));
    }

    private static PartyConnection connect(
            ProtocolDescriptor protocol,
            List<String> parties,
            @Nullable CompiledJob onlyJob,
            String self,
            Network network,
            ConnectionOptions options,
            PeerHello.Purpose purpose) {
        // Neither a ban nor a back end that cannot load should have to wait for the peer.
        List<String> others = PartyNames.othersAmong(parties, self);
        options.store().ifPresent(store -> store.requireNotBanned(others));
        Toolkit toolkit = options.toolkits().get();
        return open(
                Peers.connect(protocol, parties, self, network),
                onlyJob,
                options,
                () -> toolkit,
                purpose,
                Handshake.OtherServers.NONE);
    }

    private static PartyConnection open(
            Peers peers,
            @Nullable CompiledJob onlyJob,
            ConnectionOptions options,
            Supplier<Toolkit> toolkit,
            PeerHello.Purpose purpose,
            Handshake.OtherServers otherServers) {
        try {
            PartyConnection connection = new PartyConnection(peers, options, toolkit.get());
            Runnable setUp = () -> connection.setUp(onlyJob, options.helloFor(purpose), otherServers);
            connection.lifecycle.exclusively(
                    () -> connection.newCall(Optional.empty()).runStage(Phase.SETUP, setUp));
            return connection;
        } catch (RuntimeException | Error e) {
            peers.abort(ConnectionLifecycle.publicReason(e));
            throw e;
        }
    }

    private void setUp(@Nullable CompiledJob onlyJob, PeerHello own, Handshake.OtherServers otherServers) {
        try (Arena arena = toolkit.arena()) {
            Agreement agreed = new Handshake(peers, onlyJob, arena).run(own, toolkit.random(), otherServers);
            agreement = agreed;
            memory.belongTo(ByteBuffer.wrap(agreed.domain().tag()));
            memory.add(toolkit.pool());
            peers.forEach(channel -> channel.countMemoryIn(memory));

            Runnable end = lifecycle::endForStore;
            bans.endOnBan(end);
            if (agreed.isDurable()) {
                storage.useStore(options.store().orElseThrow(), agreed, toolkit, bans, end);
            }
            bans.startBlaming(agreed);

            Environment environment = new Environment(
                    peers.role(),
                    peers.channels(),
                    agreed.domain(),
                    toolkit,
                    new HalfGates(toolkit),
                    storage.records(),
                    workers,
                    bans.challenges());
            // A closed connection may stay reachable, and must not keep the session's memory.
            lifecycle.own(() -> session = null);
            session = lifecycle.own(peers.protocol().open(environment));
            storage.finishSetUp();
            // Without this, the quicker party's next phase would be charged for the other's set-up.
            exchangeReady(arena);
        }
    }

    private Call newCall(Optional<Request> request) {
        return new Call(peers, toolkit, lifecycle, meter, storage, request);
    }

    private void exchangeReady(Arena arena) {
        peers.sendToAll(READY, arena.take(0));
        peers.forEach(channel -> channel.receive(READY, arena.take(0)));
    }
}
