package io.garblekit.protocol.lindellriva;

import io.garblekit.annotation.Internal;
import io.garblekit.backend.Backend;
import io.garblekit.channel.Channel;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.protocol.BucketedProtocol;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Session;
import java.util.List;

/**
 * The online/offline protocol of Lindell and Riva (2015), secure against a malicious party. The more executions are
 * prepared together, the fewer circuits each needs; the online phase takes four messages.
 */
public final class LindellRiva extends BucketedProtocol<LindellRiva> {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;
    static final String NAME = "lindell-riva";

    /** Statistical security 40 over the whole batch, with the fewest circuits. */
    @Internal
    public LindellRiva() {
        this(BucketSettings.defaults());
    }

    private LindellRiva(BucketSettings settings) {
        super(settings);
    }

    @Override
    @Internal
    protected LindellRiva with(BucketSettings changed) {
        return new LindellRiva(changed);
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
    public Plan plan(Computation computation, int executions, int threads) {
        Design design = Design.of(computation, security(), Toolkit.create(Backend.PORTABLE));
        return new Costs(design, security().sizes(executions)).plan(threads);
    }

    @Override
    @Internal
    public Session open(Environment environment) {
        Domain domain = environment.domain().child("lindell-riva OT");
        Channel channel = environment.channel();
        Role role = environment.role() == GARBLER
                ? new Role.Garbler(environment, settings.ot().sender(channel, environment.toolkit(), domain))
                : new Role.Evaluator(environment, settings.ot().receiver(channel, environment.toolkit(), domain));
        return new LindellRivaSession(environment, security(), role);
    }

    Security security() {
        return new Security(settings, 0);
    }
}
