package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.LastRounds;
import io.garblekit.protocol.Margin;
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
    private final Map<List<Integer>, CutSizes> sizes = new HashMap<>();
    private final LastRounds lastRounds;

    DualExSession(Environment environment, Security security, TwoPhasePsi<?> psi, OtPair ots) {
        super(environment);
        this.environment = environment;
        this.security = security;
        this.psi = psi;
        this.ots = ots;
        this.lastRounds = new LastRounds(environment.challenges());
    }

    @Override
    protected Design design(Computation computation) {
        return Design.of(computation, security, psi);
    }

    @Override
    protected boolean checks() {
        return true;
    }

    @Override
    protected long peakBytes(Design design, int executions, int margin) {
        return new Costs(design, sizesFor(executions, margin))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> offline(
            Design design, int executions, Domain domain, long firstSerial, Runnable hearCall) {
        try (Margin margin = Margin.ask(environment);
                Arena arena = environment.toolkit().arena()) {
            Runnable hearPeer = () -> {
                hearCall.run();
                margin.raiseToPeers();
            };
            Cuts cuts = ots.duplex().swap(() -> Cuts.commit(environment, domain, hearPeer, arena));
            requireRoom(design, executions, margin);
            Batch batch =
                    new Batch(design, sizesFor(executions, margin.bits()), domain, firstSerial, environment.role());
            return new Offline(environment, batch, ots).run(cuts, margin);
        }
    }

    @Override
    protected List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs, Runnable hearCall) {
        try (Online online = new Online(environment, design)) {
            return online.run(records, inputs, hearCall, this::countLastRound);
        }
    }

    @Override
    public void close() {
        try (ots) {
            lastRounds.close();
        }
    }

    /**
     * A peer that leaves in this round may have had its bit from a bad bucket without being caught. Where that is allowed
     * to be likelier than other cheating, so is a second bad bucket in the same batch.
     */
    private void countLastRound(Runnable round) {
        lastRounds.count(() -> {
            try {
                round.run();
            } catch (RuntimeException | Error e) {
                if (security.allowsLikelierLeak()) {
                    destroyCurrentBatch(e);
                }
                throw e;
            }
        });
    }

    private CutSizes sizesFor(int executions, int margin) {
        return sizes.computeIfAbsent(List.of(executions, margin), unused -> security.sizes(executions, margin));
    }
}
