package io.garblekit.service;

import io.garblekit.engine.Request;
import io.garblekit.store.Store;
import io.garblekit.store.peers.PeerAccount;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** What one client may ask of a server. Nothing here looks at an input or an output. */
final class ClientLimits {
    private final String client;
    private final PeerAccount account;
    private final ServerLimits limits;
    private final RateLimit rate;
    final PreparingMeter preparing;

    ClientLimits(String client, Store store, ServerLimits limits) {
        this.client = client;
        this.account = store.accountOf(client);
        this.limits = limits;
        this.rate = new RateLimit(limits.rate());
        this.preparing = new PreparingMeter(2L * limits.pool(), System::nanoTime);
    }

    /** Waits as long as the rate, or the rest after unused batches, demands. Returns why the request is refused, if it is. */
    Optional<String> pace(Request request, IntSupplier prepared) throws InterruptedException {
        int count = request.executions();
        long held = request.kind() == Request.Kind.PREPROCESS ? (long) prepared.getAsInt() + count : count;
        if (held > limits.pool()) {
            return Optional.of("it prepares or computes at most " + limits.pool() + " executions at a time");
        }
        return switch (request.kind()) {
            case PING -> Optional.empty();
            case PREPROCESS -> pacePreparing();
            case COMPUTE -> paceComputing(count);
        };
    }

    private Optional<String> pacePreparing() throws InterruptedException {
        Duration rest = preparing.rest();
        if (rest.compareTo(limits.timeout().dividedBy(2)) > 0) {
            return Optional.of(client + " has had too much prepared that it did not compute; try again in "
                    + (rest.toSeconds() + 1) + " s");
        }
        TimeUnit.NANOSECONDS.sleep(rest.toNanos());
        return Optional.empty();
    }

    private Optional<String> paceComputing(int count) throws InterruptedException {
        Optional<Duration> wait = rate.admit(count, limits.timeout().dividedBy(2));
        if (wait.isEmpty()) {
            return Optional.of("it answers at most " + limits.rate() + " executions a second; ask for fewer at once");
        }
        TimeUnit.NANOSECONDS.sleep(wait.get().toNanos());
        return Optional.empty();
    }

    /** Charges the budget, and returns why not if it cannot. Preparing costs nothing, as long as any of it is left. */
    Optional<String> charge(Request request) {
        boolean affordable = switch (request.kind()) {
            case PING -> true;
            case PREPROCESS -> account.executions() < limits.budget();
            case COMPUTE -> account.charge(request.executions(), limits.budget());
        };
        return affordable
                ? Optional.empty()
                : Optional.of("this would exceed " + client + "'s budget of " + limits.budget() + " executions");
    }
}
