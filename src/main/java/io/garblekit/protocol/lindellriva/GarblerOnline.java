package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.common.Lockstep;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** P1 in one execution of the online stage, Figure A.3. */
final class GarblerOnline extends RoleTask {
    private final Layout layout;
    private final StoredRecord record;
    private final Bits x;
    private final Arena arena;
    private final Bucket bucket;
    /** This is D, which is fresh for each execution. */
    private final Buffer secret;

    private final Buffer inputCorrection;
    private final Buffer guessCorrection;

    private GarblerOnline(Environment environment, Layout layout, StoredRecord record, Bits x, Arena arena) {
        super(environment);
        this.layout = layout;
        this.record = record;
        this.x = x;
        this.arena = arena;
        this.bucket = Bucket.read(record, layout, arena);
        this.secret = arena.blocks(1).randomize(toolkit.random());
        this.inputCorrection =
                arena.take(Bits.bytesFor(layout.main().inputs().encoding().inputBits()));
        this.guessCorrection = arena.blocks(1);
    }

    /** Runs the four messages of Figure A.3. The garbler has no output. */
    static List<Bits> run(Environment environment, Layout layout, List<StoredRecord> records, List<Bits> inputs) {
        try (Arena arena = environment.toolkit().arena()) {
            Lockstep<GarblerOnline> all = new Lockstep<>(
                    environment,
                    IntStream.range(0, inputs.size())
                            .mapToObj(i -> new GarblerOnline(environment, layout, records.get(i), inputs.get(i), arena))
                            .toList());

            // Messages 1 and 2: given y(2), P1 opens the bucket of C, and encrypts shares of D under its tokens.
            all.sequentially(GarblerOnline::receiveInputCorrection);
            all.inParallel(GarblerOnline::openMainCircuits);
            // Messages 3 and 4: D would let P2 recover x, so P1 opens it only once d(2) has fixed P2's guess.
            all.sequentially(
                    (execution, channel) -> channel.receive(Steps.GUESS_CORRECTION, execution.guessCorrection));
            all.inParallel(GarblerOnline::openRecovery);
        }
        return Collections.nCopies(inputs.size(), Bits.zeros(0));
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

            Buffer shares =
                    RecoveryCiphertexts.share(toolkit, secret, layout.main().outputBits(), scratch);
            Buffer ciphertexts = scratch.take(shares.size());
            for (int circuit = 0; circuit < bucket.main().size(); circuit++) {
                stream.send(Steps.CIPHERTEXTS, toolkit.xor(readTokens(circuit, ciphertexts), shares));
            }
            stream.send(Steps.SECRET_HASH, RecoveryCiphertexts.hash(toolkit, bucket, secret, scratch));
        }
    }

    private void openRecovery(Channel stream) {
        try (Arena scratch = toolkit.arena()) {
            stream.send(Steps.SECRET, secret);
            Buffer tokens = scratch.take(layout.main().tokenBytes());
            for (int circuit = 0; circuit < bucket.main().size(); circuit++) {
                stream.send(Steps.TOKENS, readTokens(circuit, tokens));
            }
            sendLabels(bucket.recovery(), bucket.main().size(), toolkit.xor(guessCorrection, secret), stream);
        }
    }

    private void sendLabels(List<Copy> copies, int firstCircuit, Buffer correction, Channel stream) {
        Bits values = Bits.read(correction, copies.get(0).shape().inputs().correctionBits());
        for (int i = 0; i < copies.size(); i++) {
            try (Arena scratch = toolkit.arena()) {
                seeded(firstCircuit + i, copies.get(i), scratch).sendLabelsAndKey(garbling, x, values, stream);
            }
        }
    }

    private SeededCopy seeded(int circuit, Copy copy, Arena scratch) {
        Buffer seed = record.read(GarblerRecord.entryAt(layout, bucket, circuit), scratch.take(SeededCopy.SEED_BYTES));
        return new SeededCopy(toolkit, copy, seed, scratch);
    }

    private Buffer readTokens(int circuit, Buffer target) {
        return record.read(GarblerRecord.entryAt(layout, bucket, circuit) + SeededCopy.SEED_BYTES, target);
    }
}
