package io.garblekit.protocol.lindellriva;

import io.garblekit.backend.Backend;
import io.garblekit.channel.Channel;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.Session;
import io.garblekit.security.Malicious;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The online/offline protocol of Lindell and Riva (2015), secure against a malicious party. The more executions are
 * prepared together, the fewer circuits each needs; the online phase takes four messages.
 */
public final class LindellRiva implements Protocol {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    private final Security security;
    private final OtExtension<Malicious> ot;

    /** Statistical security 40 over the whole batch, with the fewest circuits. */
    public LindellRiva() {
        this(
                new Security(Security.DEFAULT_BITS, Bound.BATCH, Goal.FEWEST_CIRCUITS, OptionalInt.empty()),
                OtExtensions.kos());
    }

    private LindellRiva(Security security, OtExtension<Malicious> ot) {
        this.security = security;
        this.ot = ot;
    }

    /** A cheater succeeds with probability about 2^-bits; from 40 to 80. */
    public LindellRiva withSecurity(int bits) {
        return new LindellRiva(new Security(bits, security.bound(), security.goal(), security.bucket()), ot);
    }

    public LindellRiva withBound(Bound bound) {
        return new LindellRiva(new Security(security.bits(), bound, security.goal(), security.bucket()), ot);
    }

    /** How the search picks the bucket size, unless {@link #withBucket} fixes it. */
    public LindellRiva withGoal(Goal goal) {
        return new LindellRiva(new Security(security.bits(), security.bound(), goal, security.bucket()), ot);
    }

    /** Fixes the main circuits of each execution. The search still picks how many to check. */
    public LindellRiva withBucket(int size) {
        return new LindellRiva(
                new Security(security.bits(), security.bound(), security.goal(), OptionalInt.of(size)), ot);
    }

    /** Only a maliciously secure extension compiles here. */
    public LindellRiva withOt(OtExtension<Malicious> extension) {
        return new LindellRiva(security, extension);
    }

    @Override
    public String name() {
        return "lindell-riva";
    }

    @Override
    public List<String> roles() {
        return List.of("garbler", "evaluator");
    }

    @Override
    public OptionalInt statisticalSecurity() {
        return OptionalInt.of(security.bits());
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of(
                "security", Integer.toString(security.bits()),
                "bound", keyword(security.bound()),
                "search", keyword(security.goal()),
                "bucket",
                        security.bucket().isPresent()
                                ? Integer.toString(security.bucket().getAsInt())
                                : "auto",
                "ot", ot.name());
    }

    @Override
    public Plan plan(Computation computation, int executions) {
        Design design = Design.of(computation, security, Toolkit.create(Backend.PORTABLE));
        return new Costs(design, security.sizes(executions)).plan();
    }

    @Override
    public Session open(Environment environment) {
        Domain domain = environment.domain().child("lindell-riva OT");
        Channel channel = environment.channel();
        Role role = environment.role() == GARBLER
                ? new Role.Garbler(environment, ot.sender(channel, environment.toolkit(), domain))
                : new Role.Evaluator(environment, ot.receiver(channel, environment.toolkit(), domain));
        return new LindellRivaSession(environment, security, role);
    }

    private static String keyword(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
