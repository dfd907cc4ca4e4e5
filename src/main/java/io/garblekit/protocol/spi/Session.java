package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.Stock;
import java.util.List;
import java.util.Optional;

/**
 * One party's side of a protocol over one connection, for any circuits. All parties make the same calls in the same
 * order. Its methods only plan: they send nothing, and a refusal leaves the session usable. If the work that they
 * return fails, the engine closes the session. Most protocols extend {@link PreprocessingSession} or {@link
 * StreamingSession}.
 */
public interface Session extends AutoCloseable {
    /** How many executions of a long series go into one call, so that the lists of their values stay short. */
    int USUAL_CALL = 1024;

    /** A series of executions begins with one batch of {@code preparedAhead}, and then runs in calls of {@code perCall}. */
    record Series(int preparedAhead, int perCall) {}

    /** Material that is generated before any circuit is known, and from which executions are built. */
    interface StockKeeper {
        Stock stock();

        /** Returns the work that adds at least this amount, or refuses an amount that cannot fit. */
        Preparation generation(Stock amount);

        /** Returns the work that builds so many executions, or nothing if the stock does not suffice for them. */
        List<Preparation> buildingFromStock(Computation computation, int executions);
    }

    /** Returns how many executions can run without more preprocessing. */
    int available(Computation computation);

    /** Returns the work that prepares so many more executions, or refuses a batch that cannot fit. */
    List<Preparation> preprocessing(Computation computation, int executions, FixedInput fixed);

    /** Returns how a call of so many executions runs, with the preparation of any that are missing. */
    Schedule schedule(Computation computation, int executions);

    /** Returns how so many executions are best spread over calls. */
    default Series series(int executions) {
        return new Series(0, USUAL_CALL);
    }

    /** Returns whether inputs for the next executions agree with what was sent ahead for them. */
    default boolean fitsWhatWasFixed(Computation computation, List<Bits> inputs) {
        return true;
    }

    default Optional<StockKeeper> stockKeeper() {
        return Optional.empty();
    }

    /** Returns how many secret bytes stand for a hidden wire. Zeros stand for a wire that is 0. */
    default int hiddenWireBytes() {
        return 0;
    }

    /** Wipes the session's secrets. */
    @Override
    void close();
}
