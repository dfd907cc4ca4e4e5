package io.garblekit.protocol.lego;

import io.garblekit.annotation.Internal;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.StatisticalSecurity;
import io.garblekit.protocol.StockingSession;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.Malicious;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The LEGO protocol of Nielsen, Schneider and Trifiletti (2017), secure against a malicious party. Single gates are
 * garbled, cut and bucketed before any circuit is known; building a circuit from them is cheap, and the online phase takes
 * two messages. Outputs can stay hidden and feed later circuits.
 */
public final class Lego implements Protocol {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;
    static final String NAME = "lego";

    private static final int SMALLEST_SLAB = 1 << 12;
    private static final int LARGEST_SLAB = 1 << 20;

    private final Options options;

    /** Statistical security 40, direct openings, and the largest slabs. */
    @Internal
    public Lego() {
        this(new Options(StatisticalSecurity.MIN, false, LARGEST_SLAB, OtExtensions.kos()));
    }

    private Lego(Options options) {
        this.options = options;
    }

    /** A cheater succeeds with probability about 2^-bits; from 40 to 80. */
    public Lego withSecurity(int bits) {
        return new Lego(new Options(
                StatisticalSecurity.require(bits), options.batchesOpenings(), options.slab(), options.ot()));
    }

    /** Opens the online commitments as a batch: fewer bytes, and one more round trip. */
    public Lego withBatchedOpenings(boolean batched) {
        return new Lego(new Options(options.security(), batched, options.slab(), options.ot()));
    }

    /** The most AND gates that are generated together, from 4,096 to 1,048,576. Fewer take less memory and more traffic. */
    public Lego withSlab(int gates) {
        if (gates < SMALLEST_SLAB || gates > LARGEST_SLAB) {
            throw new InvalidInputException(
                    "a slab has from " + SMALLEST_SLAB + " to " + LARGEST_SLAB + " gates, not " + gates);
        }
        return new Lego(new Options(options.security(), options.batchesOpenings(), gates, options.ot()));
    }

    /** It gives the seeds of the commitments and of the Δ-OT, which is always ours. Only a maliciously secure one compiles here. */
    public Lego withOt(OtExtension<Malicious> ot) {
        return new Lego(new Options(options.security(), options.batchesOpenings(), options.slab(), ot));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> roles() {
        return List.of("garbler", "evaluator");
    }

    @Override
    @Internal
    public boolean keepsStock() {
        return true;
    }

    @Override
    public OptionalInt statisticalSecurity() {
        return OptionalInt.of(options.security());
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of(
                "security", Integer.toString(options.security()),
                "opening", options.batchesOpenings() ? "batched" : "direct",
                "slab", Integer.toString(options.slab()),
                "ot", options.ot().name());
    }

    @Override
    @Internal
    public Plan plan(Computation computation, int executions, int threads) {
        return new Costs(options).plan(computation, executions);
    }

    @Override
    @Internal
    public StockingSession open(Environment environment) {
        return new LegoSession(
                options,
                environment.role() == GARBLER
                        ? Garbler.setUp(environment, options)
                        : Evaluator.setUp(environment, options));
    }

    Options options() {
        return options;
    }
}
