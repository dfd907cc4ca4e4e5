package io.garblekit.protocol.lindellriva;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.BucketEvaluator;
import io.garblekit.protocol.buckets.InputLayout;
import io.garblekit.protocol.common.Lockstep;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * P2 in one execution of the online stage, Figure A.3. A bad circuit can misbehave on chosen inputs only, so garbage,
 * disagreement and recovery are secrets: they change no message, no failure and no amount of work.
 */
final class EvaluatorOnline extends RoleTask {
    private final Layout layout;
    private final Bits y;
    private final Arena arena;
    private final Bucket bucket;
    private final EvaluatorRecord record;
    /** These are the bits of y(1), and then those of d(1). */
    private final Bits choices;

    /** This is y(2) = y ⊕ E·y(1). */
    private final Bits inputCorrection;

    private @Nullable AfterMessage2 afterMessage2;
    private @Nullable Bits output;

    private record AfterMessage2(
            BucketEvaluator evaluator,
            List<BucketEvaluator.Result> results,
            RecoveryCiphertexts ciphertexts,
            RecoveryCiphertexts.Guess d,
            Bits d2) {}

    private EvaluatorOnline(Environment environment, Layout layout, StoredRecord stored, Bits y, Arena arena) {
        super(environment);
        this.layout = layout;
        this.y = y;
        this.arena = arena;
        this.bucket = Bucket.read(stored, layout, arena);
        this.record = new EvaluatorRecord(layout, bucket, stored);
        this.choices = record.readChoices(arena);
        InputLayout inputs = layout.main().inputs();
        this.inputCorrection = y.xor(inputs.encoding().decode(choices.slice(0, inputs.encodedBits())));
    }

    /** Runs the four messages of Figure A.3, and returns each execution's output. */
    static List<Bits> run(Environment environment, Layout layout, List<StoredRecord> records, List<Bits> inputs) {
        try (Resources arenas = new Resources()) {
            Lockstep<EvaluatorOnline> all = new Lockstep<>(
                    environment,
                    IntStream.range(0, inputs.size())
                            .mapToObj(i -> new EvaluatorOnline(
                                    environment,
                                    layout,
                                    records.get(i),
                                    inputs.get(i),
                                    arenas.add(environment.toolkit().arena())))
                            .toList());

            // Message 1: P2 sends y(2), which turns the random choices of its OTs into y.
            all.sequentially(EvaluatorOnline::sendInputCorrection);
            // Message 2: P1 opens the bucket. P2 evaluates C, and finds D if two circuits disagree.
            all.inParallel(EvaluatorOnline::evaluateMainCircuits);
            // Message 3: P2 fixes its guess d of D, by sending d(2).
            all.sequentially(EvaluatorOnline::sendGuessCorrection);
            // Message 4: P1 opens D and the tokens. P2 checks them, and evaluates C′, which gives x if d = D.
            all.inParallel(EvaluatorOnline::recoverAndDecide);

            return all.executions().stream()
                    .map(execution -> requireNonNull(execution.output))
                    .toList();
        }
    }

    private void sendInputCorrection(Channel channel) {
        Serials.send(bucket.serial(), channel, arena);
        channel.send(Steps.INPUT_CORRECTION, arena.copyOf(inputCorrection));
    }

    private void evaluateMainCircuits(Channel stream) {
        int xBits = layout.main().inputs().garblerBits();
        Bits positions = Bits.read(stream.receive(Steps.POSITIONS, arena.take(Bits.bytesFor(xBits))), xBits);
        BucketEvaluator evaluator = new BucketEvaluator(environment, positions);
        List<BucketEvaluator.Result> results = evaluator.evaluate(record.main(), inputCorrection, stream, arena);

        RecoveryCiphertexts ciphertexts = RecoveryCiphertexts.receive(toolkit, bucket, stream, arena);
        RecoveryCiphertexts.Guess d = ciphertexts.search(
                outputsOf(results),
                results.stream().map(BucketEvaluator.Result::tokens).toList());
        afterMessage2 = new AfterMessage2(evaluator, results, ciphertexts, d, guessCorrection(d));
    }

    private void sendGuessCorrection(Channel channel) {
        channel.send(
                Steps.GUESS_CORRECTION,
                arena.copyOf(requireNonNull(afterMessage2).d2()));
    }

    private void recoverAndDecide(Channel stream) {
        AfterMessage2 known = requireNonNull(afterMessage2);
        Buffer secret = stream.receive(Steps.SECRET, arena.blocks(1));
        List<Buffer> tokens = receiveTokens(known.results(), stream);
        known.ciphertexts().verify(secret, tokens);

        Bits correction = known.d2().xor(Bits.read(secret, Layout.SECRET_BITS));
        Bits x = Bits.majority(outputsOf(known.evaluator().evaluate(record.recovery(), correction, stream, arena)));
        Bits recovered = toolkit.evaluate(layout.computation().circuit().compiled(), x.append(y));
        output = recovered.ifSetElse(known.d().found(), outputWithValidTokens(known.results(), tokens));
    }

    /** Returns d(2) = d ⊕ E′·d(1). */
    private Bits guessCorrection(RecoveryCiphertexts.Guess d) {
        InputLayout inputs = layout.recovery().inputs();
        Bits d1 = choices.slice(layout.main().inputs().encodedBits(), inputs.encodedBits());
        return d.value().xor(inputs.encoding().decode(d1));
    }

    private static List<Bits> outputsOf(List<BucketEvaluator.Result> results) {
        return results.stream().map(BucketEvaluator.Result::output).toList();
    }

    private List<Buffer> receiveTokens(List<BucketEvaluator.Result> results, Channel stream) {
        List<Buffer> opened = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            Buffer tokens =
                    stream.receive(Steps.TOKENS, arena.take(layout.main().tokenBytes()));
            Domain domain = bucket.main().get(i).tokenCommitmentDomain();
            CheatingException.unless(
                    new KeyCommitments(toolkit)
                            .verify(domain, tokens, results.get(i).tokenCommitment()),
                    "the output tokens do not match their commitment");
            opened.add(tokens);
        }
        return opened;
    }

    /** Unless D was found, all circuits that produced opened tokens agree, and a good one is among them. */
    private Bits outputWithValidTokens(List<BucketEvaluator.Result> results, List<Buffer> openedTokens) {
        Bits valid = Bits.zeros(layout.main().outputBits());
        for (int i = 0; i < results.size(); i++) {
            try (Arena scratch = toolkit.arena()) {
                BucketEvaluator.Result result = results.get(i);
                long matches = toolkit.equalityMask(
                        toolkit.select(openedTokens.get(i), result.output(), scratch), result.tokens());
                valid = result.output().ifSetElse(matches, valid);
            }
        }
        return valid;
    }
}
