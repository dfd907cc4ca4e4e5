package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Serials;
import io.garblekit.protocol.buckets.BucketEvaluator;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * P2 in one execution of the online stage, Figure A.3. A bad circuit can misbehave on chosen inputs only, so garbage,
 * disagreement and recovery are secrets: they change no message, no failure and no amount of work.
 */
final class EvaluatorOnline {
    private final Environment environment;
    private final Toolkit toolkit;
    private final Design design;
    private final Bits y;
    private final Arena arena;
    private final Bucket bucket;
    private final EvaluatorRecord record;
    /** y(1), then d(1). */
    private final Bits choices;

    /** What the evaluator knows after the second message. */
    private record Evaluated(
            BucketEvaluator evaluator,
            List<BucketEvaluator.Result> results,
            RecoverySecret secret,
            RecoverySecret.Guess d,
            Bits guessCorrection) {}

    private EvaluatorOnline(Environment environment, Design design, StoredRecord stored, Bits y, Arena arena) {
        this.environment = environment;
        this.toolkit = environment.toolkit();
        this.design = design;
        this.y = y;
        this.arena = arena;
        this.bucket = Bucket.read(stored, design, arena);
        this.record = new EvaluatorRecord(design, bucket, stored);
        this.choices = record.readChoices(arena);
    }

    /** All executions take each of the four messages together. */
    static List<Bits> run(Environment environment, Design design, List<StoredRecord> records, List<Bits> inputs) {
        int count = inputs.size();
        Channel channel = environment.channel();
        List<Arena> arenas =
                Stream.generate(environment.toolkit()::arena).limit(count).toList();
        try {
            List<EvaluatorOnline> executions = IntStream.range(0, count)
                    .mapToObj(
                            i -> new EvaluatorOnline(environment, design, records.get(i), inputs.get(i), arenas.get(i)))
                    .toList();
            List<Bits> corrections =
                    executions.stream().map(EvaluatorOnline::inputCorrection).toList();
            channel.coalesce(() ->
                    IntStream.range(0, count).forEach(i -> executions.get(i).request(corrections.get(i), channel)));

            Evaluated[] evaluated = new Evaluated[count];
            environment
                    .workers()
                    .forEach(
                            count,
                            (i, stream) -> evaluated[i] = executions.get(i).evaluateMain(corrections.get(i), stream));

            channel.coalesce(() ->
                    IntStream.range(0, count).forEach(i -> executions.get(i).sendGuess(evaluated[i], channel)));

            Bits[] outputs = new Bits[count];
            environment
                    .workers()
                    .forEach(
                            count, (i, stream) -> outputs[i] = executions.get(i).conclude(evaluated[i], stream));
            return List.of(outputs);
        } finally {
            arenas.forEach(Arena::close);
        }
    }

    /** y(2) = y ⊕ E·y(1) */
    private Bits inputCorrection() {
        return y.xor(design.main()
                .inputs()
                .encoding()
                .decode(choices.slice(0, design.main().inputs().encodedBits())));
    }

    private void request(Bits correction, Channel channel) {
        Serials.send(bucket.serial(), channel, arena);
        channel.send(Steps.INPUT_CORRECTION, arena.copyOf(correction));
    }

    private Evaluated evaluateMain(Bits correction, Channel stream) {
        int xBits = design.main().inputs().garblerBits();
        Bits positions = Bits.read(stream.receive(Steps.POSITIONS, arena.take(Bits.bytesFor(xBits))), xBits);
        BucketEvaluator evaluator = new BucketEvaluator(environment, positions);
        List<BucketEvaluator.Result> results = evaluator.evaluate(record.main(), correction, stream, arena);

        RecoverySecret secret = RecoverySecret.receive(toolkit, bucket, stream, arena);
        RecoverySecret.Guess d = secret.search(
                results.stream().map(BucketEvaluator.Result::output).toList(),
                results.stream().map(BucketEvaluator.Result::tokens).toList());

        // d(2) = d ⊕ E′·d(1)
        Bits d1 = choices.slice(
                design.main().inputs().encodedBits(), design.recovery().inputs().encodedBits());
        Bits d2 = d.value().xor(design.recovery().inputs().encoding().decode(d1));
        return new Evaluated(evaluator, results, secret, d, d2);
    }

    private void sendGuess(Evaluated state, Channel channel) {
        channel.send(Steps.GUESS_CORRECTION, arena.copyOf(state.guessCorrection()));
    }

    private Bits conclude(Evaluated state, Channel stream) {
        Buffer secret = stream.receive(Steps.SECRET, arena.blocks(1));
        List<Buffer> tokens = receiveTokens(state.results(), stream);
        state.secret().verify(secret, tokens);

        Bits correction = state.guessCorrection().xor(Bits.read(secret, Design.SECRET_BITS));
        Bits recoveredX =
                Bits.majority(state.evaluator().evaluate(record.recovery(), correction, stream, arena).stream()
                        .map(BucketEvaluator.Result::output)
                        .toList());
        Bits recoveredOutput = design.computation().circuit().evaluate(recoveredX.append(y));
        return recoveredOutput.ifSetElse(state.d().found(), outputWithValidTokens(state.results(), tokens));
    }

    private List<Buffer> receiveTokens(List<BucketEvaluator.Result> results, Channel stream) {
        List<Buffer> opened = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            Buffer tokens =
                    stream.receive(Steps.TOKENS, arena.take(design.main().tokenBytes()));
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
        Bits output = Bits.zeros(design.main().outputBits());
        for (int i = 0; i < results.size(); i++) {
            try (Arena scratch = toolkit.arena()) {
                BucketEvaluator.Result result = results.get(i);
                long valid = toolkit.select(openedTokens.get(i), result.output(), scratch)
                        .equalityMask(0, result.tokens());
                output = result.output().ifSetElse(valid, output);
            }
        }
        return output;
    }
}
