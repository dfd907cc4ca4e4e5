package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.BucketSession;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One role over one connection. It agrees on each batch's size with the peer, and starts the role's two phases. */
abstract sealed class LindellRivaSession extends BucketSession<Layout> {
    private final Security security;
    private final Map<List<Integer>, Security.Sizes> sizes = new HashMap<>();

    private LindellRivaSession(Environment environment, Security security) {
        super(environment);
        this.security = security;
    }

    abstract List<StoredRecord> runOffline(Batch batch, Margin margin);

    @Override
    protected Layout newLayout(Computation computation) {
        return Layout.of(computation, security, environment.toolkit());
    }

    @Override
    protected boolean checks() {
        return environment.role() == LindellRiva.EVALUATOR;
    }

    @Override
    protected long peakBytes(Layout layout, int executions, int margin) {
        return new Costs(layout.withMargin(margin, environment.toolkit()), sizesFor(executions, margin))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> makeRecords(Layout layout, int executions, Domain domain, long firstSerial) {
        try (Margin margin = checks() ? Margin.ask(environment) : Margin.accept(environment)) {
            requireRoomWith(margin, layout, executions);
            Layout raised = layout.withMargin(margin.bits(), environment.toolkit());
            return runOffline(new Batch(raised, sizesFor(executions, margin.bits()), domain, firstSerial), margin);
        }
    }

    private Security.Sizes sizesFor(int executions, int margin) {
        return sizes.computeIfAbsent(
                List.of(executions, margin),
                unused -> security.withMargin(margin).sizes(executions));
    }

    static final class Garbler extends LindellRivaSession {
        private final OtSender ot;

        Garbler(Environment environment, Security security, OtSender ot) {
            super(environment, security);
            this.ot = ot;
        }

        @Override
        List<StoredRecord> runOffline(Batch batch, Margin margin) {
            return new GarblerOffline(environment, batch, ot).run(margin);
        }

        @Override
        protected List<Bits> online(Computation computation, List<Bits> inputs) {
            Layout layout = layoutOf(computation);
            return spending(
                    computation, inputs.size(), records -> GarblerOnline.run(environment, layout, records, inputs));
        }

        @Override
        public void close() {
            ot.close();
        }
    }

    static final class Evaluator extends LindellRivaSession {
        private final OtReceiver ot;

        Evaluator(Environment environment, Security security, OtReceiver ot) {
            super(environment, security);
            this.ot = ot;
        }

        @Override
        List<StoredRecord> runOffline(Batch batch, Margin margin) {
            return new EvaluatorOffline(environment, batch, ot).run(margin);
        }

        @Override
        protected List<Bits> online(Computation computation, List<Bits> inputs) {
            Layout layout = layoutOf(computation);
            return spending(
                    computation, inputs.size(), records -> EvaluatorOnline.run(environment, layout, records, inputs));
        }

        @Override
        public void close() {
            ot.close();
        }
    }
}
