package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.Duplex;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** The execution stage of Figure 15. All executions take each round together, and both parties send in every round. */
final class Online extends RoleTask implements AutoCloseable {
    private final Layout layout;
    private final Duplex duplex;
    private final List<Execution> executions = new ArrayList<>();
    private final Resources arenas = new Resources();

    Online(Environment environment, Layout layout) {
        super(environment);
        this.layout = layout;
        this.duplex = new Duplex(channel, environment.workers());
    }

    /** Runs all rounds but the last. */
    void evaluateAndCommit(List<StoredRecord> records, List<Bits> inputs) {
        for (int i = 0; i < inputs.size(); i++) {
            executions.add(new Execution(
                    environment,
                    layout,
                    records.get(i),
                    inputs.get(i),
                    () -> arenas.add(environment.toolkit().arena())));
        }
        exchangeMaskedInputs();
        exchangeLabelsAndEvaluate();
        commitToCandidates();
        // With the peer's labels a party could reconcile any output, so they open only now.
        round(execution -> Buffer.BLOCK, Execution::sendLabelSeed, Execution::verifyTranslations);
    }

    /** Opens the PSIs. Their result would show what a bad translation did, so this must follow that check. */
    void reconcile() {
        round(
                execution -> execution.psiBytes().opening(),
                (execution, to) -> execution.psiSender().open(to),
                Execution::reconcile);
    }

    List<Bits> outputs() {
        return executions.stream().map(Execution::result).toList();
    }

    @Override
    public void close() {
        arenas.close();
    }

    private void exchangeMaskedInputs() {
        int inputBytes =
                Bits.bytesFor(layout.garbledBy(environment.role()).inputs().garblerBits());
        duplex.exchange(
                (long) executions.size() * (Long.BYTES + inputBytes),
                () -> executions.forEach(execution -> execution.sendMaskedInput(channel)),
                () -> executions.forEach(execution -> execution.receiveMaskedInput(channel)));
    }

    private void exchangeLabelsAndEvaluate() {
        int largestBucket =
                executions.stream().mapToInt(Execution::bucketSize).max().orElse(0);
        duplex.exchange(
                executions.size(),
                largestBucket * layout.garbledBy(environment.role()).openingBytes(),
                (i, stream) -> executions.get(i).sendLabels(stream),
                (i, stream) -> executions.get(i).evaluate(stream));
    }

    /** Runs the first phase of a PSI in each direction (section 7.3). */
    private void commitToCandidates() {
        ToLongFunction<Execution> bytes = execution ->
                (long) execution.psiRequestBytes() + execution.psiBytes().commitment();
        BiConsumer<Execution, Channel> sendRequest =
                (execution, to) -> execution.psiReceiver().sendRequest(to);
        BiConsumer<Execution, Channel> receiveRequest =
                (execution, from) -> execution.psiSender().receiveRequest(from);
        BiConsumer<Execution, Channel> sendCommitment =
                (execution, to) -> execution.psiSender().sendCommitment(to);
        BiConsumer<Execution, Channel> receiveCommitment =
                (execution, from) -> execution.psiReceiver().receiveCommitment(from);
        if (layout.psi().isAsynchronous()) {
            round(bytes, sendRequest.andThen(sendCommitment), receiveRequest.andThen(receiveCommitment));
        } else {
            round(bytes, sendRequest, receiveRequest);
            round(bytes, sendCommitment, receiveCommitment);
        }
    }

    private void round(
            ToLongFunction<Execution> bytes,
            BiConsumer<Execution, Channel> send,
            BiConsumer<Execution, Channel> receive) {
        duplex.exchange(
                executions.stream().mapToLong(bytes).sum(),
                () -> executions.forEach(execution -> send.accept(execution, channel)),
                () -> executions.forEach(execution -> receive.accept(execution, channel)));
    }
}
