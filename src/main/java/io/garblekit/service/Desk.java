package io.garblekit.service;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Request;
import io.garblekit.Values;
import io.garblekit.Visit;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.security.CheatingException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.PeerException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a server receives one client: it accepts that client's connections, and answers each on a thread of its own. */
final class Desk {
    static final int MOST_CONNECTIONS = 32;

    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final Duration PAUSE = Duration.ofMillis(100);

    /** What all desks of a server share. */
    record House(
            String self,
            Network network,
            PartyOptions options,
            ServerLimits limits,
            Visit.Meeting meeting,
            Gate gate,
            Server.Listener listener) {}

    private final House house;
    private final Job job;
    private final Values inputs;
    private final String client;
    private final Allowance allowance;
    private final Semaphore places = new Semaphore(MOST_CONNECTIONS);
    /** Each running batch holds the read lock. */
    private final ReadWriteLock batches = new ReentrantReadWriteLock(true);

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Set<Visit> visits = ConcurrentHashMap.newKeySet();
    private final LongAdder executions = new LongAdder();
    private final LongAdder refusals = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final Thread accepting;

    Desk(House house, Job job, Values inputs) {
        this.house = house;
        this.job = job;
        this.inputs = inputs;
        this.client = Visit.clientOf(job, house.self());
        this.allowance = new Allowance(client, house.options().store().orElseThrow(), house.limits());
        this.accepting = Threads.start("accept", this::accept);
    }

    Server.ClientStatus status() {
        return new Server.ClientStatus(client, visits.size(), executions.sum(), refusals.sum(), failures.sum());
    }

    boolean isAccepting() {
        return accepting.isAlive();
    }

    void stopAccepting() {
        Threads.stop(accepting);
    }

    /** A client may still be receiving the answer to its last request. */
    Stream<Thread> startAwaitingDeliveries() {
        return visits.stream().map(visit -> Threads.start("delivery", visit::awaitDelivery));
    }

    void endVisits() {
        visits.forEach(Visit::dismiss);
        threads.forEach(Threads::stop);
    }

    private void accept() {
        try {
            while (true) {
                places.acquire();
                try {
                    Channel channel = house.network().connect(house.self(), client);
                    threads.removeIf(thread -> !thread.isAlive());
                    threads.add(Threads.start("visit", () -> receive(channel)));
                } catch (PeerException nobodyCame) {
                    places.release();
                    Thread.sleep(PAUSE.toMillis());
                }
            }
        } catch (InterruptedException | IllegalStateException closed) {
            LOG.debug("No longer accepting {}", client);
        }
    }

    private void receive(Channel channel) {
        try (Visit visit = Visit.admit(job, house.self(), channel, house.meeting(), house.options())) {
            LOG.info("{} has connected", client);
            visits.add(visit);
            try {
                answerAll(visit);
            } finally {
                visits.remove(visit);
            }
        } catch (InterruptedException stopped) {
            LOG.debug("A request of {} came too late", client);
        } catch (RuntimeException | OutOfMemoryError e) {
            report(e);
        } finally {
            places.release();
        }
    }

    private void answerAll(Visit visit) throws InterruptedException {
        for (Optional<Request> next = awaitRequest(visit); next.isPresent(); next = awaitRequest(visit)) {
            Request request = next.get();
            Optional<String> objection = allowance.pace(request, visit::prepared);
            house.gate().enter();
            try {
                objection = objection.or(() -> allowance.charge(request));
                if (objection.isPresent()) {
                    refuse(visit, objection.get());
                    return;
                }
                answer(visit, request);
            } finally {
                house.gate().leave();
            }
        }
    }

    private void answer(Visit visit, Request request) throws InterruptedException {
        if (request.kind() != Request.Kind.PREPROCESS) {
            List<Outputs> results = visit.answer(request, inputs);
            executions.add(results.size());
            allowance.onComputed(results.size());
            results.forEach(outputs -> house.listener().onOutputs(client, outputs));
            return;
        }
        batches.readLock().lockInterruptibly();
        long start = System.nanoTime();
        try {
            visit.answer(request, inputs);
        } finally {
            allowance.onPrepared(request.executions(), Duration.ofNanos(System.nanoTime() - start));
            batches.readLock().unlock();
        }
    }

    /** A refusal also ends the client's refill, and in the middle of a batch that would count as a hang-up. */
    private void refuse(Visit visit, String objection) throws InterruptedException {
        refusals.increment();
        LOG.warn("Refused {}: {}", client, objection);
        boolean betweenBatches =
                batches.writeLock().tryLock(house.limits().timeout().toNanos() / 2, TimeUnit.NANOSECONDS);
        try {
            visit.refuse(objection);
        } finally {
            if (betweenBatches) {
                batches.writeLock().unlock();
            }
        }
    }

    /** Between requests a client may leave as it likes. */
    private Optional<Request> awaitRequest(Visit visit) {
        try {
            return Optional.of(visit.nextRequest());
        } catch (PeerException | IllegalStateException gone) {
            LOG.info("{} has left", client);
            LOG.debug("Its connection ended so: {}", gone.getMessage());
            return Optional.empty();
        }
    }

    private void report(Throwable failure) {
        if (failure instanceof CheatingException) {
            LOG.error("Cheating detected with {}: {}", client, failure.getMessage());
        } else if (!house.gate().isOpen() && failure instanceof PeerException) {
            return;
        } else if (failure instanceof OutOfMemoryError) {
            LOG.error("This server ran out of memory on a connection with {}; raise -Xmx", client);
        } else if (failure instanceof GarblekitException || failure instanceof IllegalStateException) {
            LOG.warn("A connection with {} has failed: {}", client, failure.getMessage());
        } else {
            LOG.error("A connection with {} has failed", client, failure);
        }
        failures.increment();
    }
}
