package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Duplex;
import io.garblekit.protocol.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** The execution stage of Figure 15. All executions take each round together, and both parties send in every round. */
final class Online implements AutoCloseable {
    private final Environment environment;
    private final Design design;
    private final Channel channel;
    private final Duplex duplex;
    private final List<Execution> executions = new ArrayList<>();
    private final List<Arena> arenas = new ArrayList<>();

    Online(Environment environment, Design design) {
        this.environment = environment;
        this.design = design;
        this.channel = environment.channel();
        this.duplex = new Duplex(channel, environment.workers());
    }

    /** {@code countLastRound} runs the round after which the peer knows whether the outputs reconcile. */
    List<Bits> run(
            List<StoredRecord> records, List<Bits> inputs, Runnable hearCall, Consumer<Runnable> countLastRound) {
        for (int i = 0; i < inputs.size(); i++) {
            executions.add(new Execution(environment, design, records.get(i), inputs.get(i), this::newArena));
        }
        exchangeMaskedInputs(hearCall);
        exchangeLabelsAndEvaluate();
        commitToCandidates();
        // With the peer's labels a party could reconcile any output, so they open only now.
        round(execution -> Buffer.BLOCK, Execution::sendLabelSeed, Execution::verifyTranslations);
        // And the result would show what a bad translation did, so it opens only after that check.
        countLastRound.accept(() -> round(
                execution -> execution.psiBytes().opening(),
                (execution, to) -> execution.psiSender().open(to),
                Execution::reconcile));
        return executions.stream().map(Execution::result).toList();
    }

    @Override
    public void close() {
        arenas.forEach(Arena::close);
    }

    private Arena newArena() {
        Arena arena = environment.toolkit().arena();
        arenas.add(arena);
        return arena;
    }

    private void exchangeMaskedInputs(Runnable hearCall) {
        int inputBytes =
                Bits.bytesFor(design.garbledBy(environment.role()).inputs().garblerBits());
        duplex.exchange(
                (long) executions.size() * (Long.BYTES + inputBytes),
                () -> executions.forEach(execution -> execution.sendMaskedInput(channel)),
                () -> {
                    hearCall.run();
                    executions.forEach(execution -> execution.receiveMaskedInput(channel));
                });
    }

    private void exchangeLabelsAndEvaluate() {
        int largestBucket =
                executions.stream().mapToInt(Execution::bucketSize).max().orElse(0);
        duplex.exchange(
                executions.size(),
                largestBucket * design.garbledBy(environment.role()).openingBytes(),
                (i, stream) -> executions.get(i).sendLabels(stream),
                (i, stream) -> executions.get(i).evaluate(stream));
    }

    /** The first phase of a PSI in each direction (section 7.3). */
    private void commitToCandidates() {
        ToLongFunction<Execution> bytes = execution ->
                (long) execution.psiRequestBytes() + execution.psiBytes().commitment();
        Step sendRequest = (execution, to) -> execution.psiReceiver().sendRequest(to);
        Step receiveRequest = (execution, from) -> execution.psiSender().receiveRequest(from);
        Step sendCommitment = (execution, to) -> execution.psiSender().sendCommitment(to);
        Step receiveCommitment = (execution, from) -> execution.psiReceiver().receiveCommitment(from);
        if (design.psi().isAsynchronous()) {
            round(bytes, sendRequest.then(sendCommitment), receiveRequest.then(receiveCommitment));
        } else {
            round(bytes, sendRequest, receiveRequest);
            round(bytes, sendCommitment, receiveCommitment);
        }
    }

    private void round(ToLongFunction<Execution> bytes, Step send, Step receive) {
        duplex.exchange(
                executions.stream().mapToLong(bytes).sum(),
                () -> executions.forEach(execution -> send.run(execution, channel)),
                () -> executions.forEach(execution -> receive.run(execution, channel)));
    }

    private interface Step {
        void run(Execution execution, Channel channel);

        default Step then(Step next) {
            return (execution, channel) -> {
                run(execution, channel);
                next.run(execution, channel);
            };
        }
    }
}
