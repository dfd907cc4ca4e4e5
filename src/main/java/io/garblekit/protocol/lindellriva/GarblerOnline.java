package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Serials;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SeededCopy;
import java.util.List;
import java.util.stream.IntStream;

/** P1 in one execution of the online stage, Figure A.3. */
final class GarblerOnline {
    private final Toolkit toolkit;
    private final GarblingScheme garbling;
    private final Design design;
    private final StoredRecord record;
    private final Bits x;
    private final Arena arena;
    private final Bucket bucket;
    /** D, fresh for each execution. */
    private final Buffer secret;

    private final Buffer inputCorrection;
    private final Buffer guessCorrection;

    private GarblerOnline(Environment environment, Design design, StoredRecord record, Bits x, Arena arena) {
        this.toolkit = environment.toolkit();
        this.garbling = environment.garbling();
        this.design = design;
        this.record = record;
        this.x = x;
        this.arena = arena;
        this.bucket = Bucket.read(record, design, arena);
        this.secret = arena.blocks(1).randomize(toolkit.random());
        this.inputCorrection =
                arena.take(Bits.bytesFor(design.main().inputs().encoding().inputBits()));
        this.guessCorrection = arena.blocks(1);
    }

    /** All executions take each of the four messages together. */
    static void run(Environment environment, Design design, List<StoredRecord> records, List<Bits> inputs) {
        Channel channel = environment.channel();
        try (Arena arena = environment.toolkit().arena()) {
            List<GarblerOnline> executions = IntStream.range(0, inputs.size())
                    .mapToObj(i -> new GarblerOnline(environment, design, records.get(i), inputs.get(i), arena))
                    .toList();
            executions.forEach(execution -> execution.receiveInputCorrection(channel));
            environment
                    .workers()
                    .forEach(inputs.size(), (i, stream) -> executions.get(i).openMainCircuits(stream));
            // D would let the evaluator recover x, so it stays here until the evaluator's guess is fixed.
            executions.forEach(execution -> channel.receive(Steps.GUESS_CORRECTION, execution.guessCorrection));
            environment
                    .workers()
                    .forEach(inputs.size(), (i, stream) -> executions.get(i).openRecovery(stream));
        }
    }

    private void receiveInputCorrection(Channel channel) {
        Serials.require(bucket.serial(), channel, arena);
        channel.receive(Steps.INPUT_CORRECTION, inputCorrection);
    }

    private void openMainCircuits(Channel stream) {
        try (Arena scratch = toolkit.arena()) {
            stream.send(
                    Steps.POSITIONS,
                    scratch.copyOf(
                            x.xor(seeded(0, bucket.main().get(0), scratch).mask())));
            sendLabels(bucket.main(), 0, inputCorrection, stream);

            Buffer shares = RecoverySecret.share(toolkit, secret, design.main().outputBits(), scratch);
            Buffer ciphertexts = scratch.take(shares.size());
            for (int link = 0; link < bucket.main().size(); link++) {
                stream.send(Steps.CIPHERTEXTS, toolkit.xor(readTokens(link, ciphertexts), shares));
            }
            stream.send(Steps.SECRET_HASH, RecoverySecret.hash(toolkit, bucket, secret, scratch));
        }
    }

    private void openRecovery(Channel stream) {
        try (Arena scratch = toolkit.arena()) {
            stream.send(Steps.SECRET, secret);
            Buffer tokens = scratch.take(design.main().tokenBytes());
            for (int link = 0; link < bucket.main().size(); link++) {
                stream.send(Steps.TOKENS, readTokens(link, tokens));
            }
            sendLabels(bucket.recovery(), bucket.main().size(), toolkit.xor(guessCorrection, secret), stream);
        }
    }

    private void sendLabels(List<Copy> copies, int firstLink, Buffer correction, Channel stream) {
        Bits values = Bits.read(correction, copies.get(0).shape().inputs().correctionBits());
        for (int i = 0; i < copies.size(); i++) {
            try (Arena scratch = toolkit.arena()) {
                seeded(firstLink + i, copies.get(i), scratch).open(garbling, x, values, stream);
            }
        }
    }

    private SeededCopy seeded(int link, Copy copy, Arena scratch) {
        Buffer seed = record.read(GarblerRecord.entryAt(design, bucket, link), scratch.take(SeededCopy.SEED_BYTES));
        return new SeededCopy(toolkit, copy, seed, scratch);
    }

    private Buffer readTokens(int link, Buffer target) {
        return record.read(GarblerRecord.entryAt(design, bucket, link) + SeededCopy.SEED_BYTES, target);
    }
}
