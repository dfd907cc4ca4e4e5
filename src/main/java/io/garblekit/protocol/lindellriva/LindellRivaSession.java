package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.BucketSession;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.Malicious;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One role over one connection. It agrees on each batch's size with the peer, and starts the role's two phases. */
final class LindellRivaSession extends BucketSession<Layout> {
    /** A role's offline phase, which returns one record for each execution. */
    interface Offline {
        List<StoredRecord> run(Batch batch, Margin margin);
    }

    private final Security security;
    private final Offline offline;
    private final Runnable closeOt;
    private final Map<List<Integer>, Security.Sizes> sizes = new HashMap<>();

    private LindellRivaSession(Environment environment, Security security, Offline offline, Runnable closeOt) {
        super(environment);
        this.security = security;
        this.offline = offline;
        this.closeOt = closeOt;
    }

    /** Runs the base OTs, which all batches of the connection share. */
    static LindellRivaSession open(Environment environment, Security security) {
        Domain domain = environment.domain().child("lindell-riva OT");
        OtExtension<Malicious> extension = security.settings().ot();
        if (environment.role() == LindellRiva.GARBLER) {
            OtSender ot = extension.sender(environment.channel(), environment.toolkit(), domain);
            return new LindellRivaSession(
                    environment,
                    security,
                    (batch, margin) -> new GarblerOffline(environment, batch, ot).run(margin),
                    ot::close);
        }
        OtReceiver ot = extension.receiver(environment.channel(), environment.toolkit(), domain);
        return new LindellRivaSession(
                environment,
                security,
                (batch, margin) -> new EvaluatorOffline(environment, batch, ot).run(margin),
                ot::close);
    }

    @Override
    public void close() {
        closeOt.run();
    }

    @Override
    protected List<Bits> online(Computation computation, List<Bits> inputs) {
        Layout layout = layoutOf(computation);
        return spending(
                computation,
                inputs.size(),
                records -> environment.role() == LindellRiva.EVALUATOR
                        ? EvaluatorOnline.run(environment, layout, records, inputs)
                        : GarblerOnline.run(environment, layout, records, inputs));
    }

    @Override
    protected Layout newLayout(Computation computation) {
        return Layout.of(computation, security, environment.toolkit());
    }

    @Override
    protected boolean checksPeersCircuits() {
        return environment.role() == LindellRiva.EVALUATOR;
    }

    @Override
    protected long peakBytes(Layout layout, int executions, int margin) {
        return new Costs(layout.withMargin(margin, environment.toolkit()), sizesFor(executions, margin))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> makeRecords(Layout layout, int executions, Domain domain, long firstSerial) {
        try (Margin margin = checksPeersCircuits() ? Margin.ask(environment) : Margin.accept(environment)) {
            requireRoomWith(margin, layout, executions);
            Layout raised = layout.withMargin(margin.bits(), environment.toolkit());
            return offline.run(new Batch(raised, sizesFor(executions, margin.bits()), domain, firstSerial), margin);
        }
    }

    private Security.Sizes sizesFor(int executions, int margin) {
        return sizes.computeIfAbsent(
                List.of(executions, margin),
                unused -> security.withMargin(margin).sizes(executions));
    }
}
