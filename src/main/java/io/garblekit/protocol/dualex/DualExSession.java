package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.buckets.BucketSession;
import io.garblekit.psi.TwoPhasePsi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One party over one connection. */
final class DualExSession extends BucketSession<Design> {
    private final Environment environment;
    private final Security security;
    private final TwoPhasePsi<?> psi;
    private final OtPair ots;
    private final Map<Integer, CutSizes> sizes = new HashMap<>();

    DualExSession(Environment environment, Security security, TwoPhasePsi<?> psi, OtPair ots) {
        super(environment);
        this.environment = environment;
        this.security = security;
        this.psi = psi;
        this.ots = ots;
    }

    @Override
    protected Design design(Computation computation) {
        return Design.of(computation, security, psi);
    }

    @Override
    protected long peakBytes(Design design, int executions) {
        return new Costs(design, sizesFor(executions))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> offline(
            Design design, int executions, Domain domain, long firstSerial, Runnable hearCall) {
        Batch batch = new Batch(design, sizesFor(executions), domain, firstSerial, environment.role());
        return new Offline(environment, batch, ots).run(hearCall);
    }

    @Override
    protected List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs, Runnable hearCall) {
        try (Online online = new Online(environment, design)) {
            return online.run(records, inputs, hearCall);
        }
    }

    @Override
    public void close() {
        ots.close();
    }

    private CutSizes sizesFor(int executions) {
        return sizes.computeIfAbsent(executions, security::sizes);
    }
}
