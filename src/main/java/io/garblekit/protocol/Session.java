package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import java.util.List;

/**
 * One party's side of a protocol over one connection, for any circuits. All parties make the same calls in the same
 * order. After an exception from preprocess or compute, the caller must close the session and the store, and use neither again.
 *
 * <p>The caller's own first messages ride with the protocol's. {@code hearCall} receives and compares the peer's: a
 * session runs it once, on the first channel, before it receives anything itself.
 */
@Internal
public interface Session extends AutoCloseable {
    /** Refuses a batch that breaks a limit or cannot fit. It sends nothing, so the session stays usable. */
    void requireFeasible(Computation computation, int executions);

    /** Does the work that needs no inputs. */
    void preprocess(Computation computation, int executions, Runnable hearCall);

    /** The same, for a protocol that can also send ahead what the role knows of its input. */
    default void preprocess(Computation computation, int executions, FixedInput fixed, Runnable hearCall) {
        preprocess(computation, executions, hearCall);
    }

    /** Whether inputs for the next executions agree with what was sent ahead for them. It sends nothing. */
    default boolean fitsWhatWasFixed(Computation computation, List<Bits> inputs) {
        return true;
    }

    /** How many executions can run without more preprocessing. */
    int available(Computation computation);

    /** The most executions that one call to {@link #compute} may hold, which bounds its memory. It may refuse a circuit that cannot fit at all. */
    int batchLimit(Computation computation);

    /**
     * Runs one execution for each input, all in the same rounds. An input leaves out the role's random bits, which come
     * back after the output. A role without output gets no bits.
     */
    List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall);

    @Override
    void close();
}
