package io.garblekit.protocol.dualex;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.BucketEvaluator;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.psi.PsiReceiver;
import io.garblekit.psi.PsiSender;
import io.garblekit.psi.TwoPhasePsi;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One party's steps in one execution. A round's sending and receiving steps may run at once, so they share no arena. */
final class Execution extends RoleTask {
    private final Arena sending;
    private final Arena receiving;
    private final ExecutionRecord record;
    private final Bucket bucket;
    private final Translations translations;
    private final Bits input;

    /** This is x̃ = x ⊕ M·c_1. */
    private final Bits maskedInput;

    /** These are the remaining bits of M·c_1. */
    private final Bits randomBits;

    private @Nullable Bits peersMaskedInput;
    private @Nullable Evaluated evaluated;
    private @Nullable Bits output;

    private record Evaluated(
            Candidates candidates, List<Buffer> tokenCommitments, PsiSender psiSender, PsiReceiver psiReceiver) {}

    Execution(Environment environment, Layout layout, StoredRecord stored, Bits input, Supplier<Arena> arenas) {
        super(environment);
        this.sending = arenas.get();
        this.receiving = arenas.get();
        this.record = ExecutionRecord.read(stored, layout, environment.role(), receiving);
        this.bucket = record.bucket();
        this.translations = new Translations(toolkit, bucket, bucket.peer(), record.translations());
        this.input = input;

        Bits mask = seeded(0, sending).mask();
        this.maskedInput = input.xor(mask.slice(0, input.length()));
        this.randomBits = mask.slice(input.length(), mask.length() - input.length());
    }

    void sendMaskedInput(Channel channel) {
        Serials.send(bucket.header().serial(), channel, sending);
        channel.send(Steps.MASKED_INPUT, sending.copyOf(maskedInput));
    }

    void receiveMaskedInput(Channel channel) {
        Serials.require(bucket.header().serial(), channel, receiving);
        int bits = bucket.layout().garbledBy(bucket.peer()).inputs().garblerBits();
        peersMaskedInput = Bits.read(channel.receive(Steps.MASKED_INPUT, receiving.take(Bits.bytesFor(bits))), bits);
    }

    /** In circuit j the labels of x lie at x̃ ⊕ M·δ_j, which the peer works out for itself. */
    void sendLabels(Channel stream) {
        for (int j = 0; j < bucket.size(); j++) {
            try (Arena arena = toolkit.arena()) {
                seeded(j, arena)
                        .sendLabelsAndKey(environment.garbling(), input, requireNonNull(peersMaskedInput), stream);
            }
        }
    }

    void evaluate(Channel stream) {
        try (Arena arena = toolkit.arena()) {
            List<BucketEvaluator.Result> results = new BucketEvaluator(environment, requireNonNull(peersMaskedInput))
                    .evaluate(record.peersCircuits(), maskedInput, stream, arena);
            Buffer ownLabels = Translations.labelPair(toolkit, bucket, bucket.role(), record.labelSeed(), arena);
            Candidates candidates = new Candidates(toolkit, bucket, results, translations, ownLabels, receiving);
            TwoPhasePsi<?> psi = bucket.layout().psi();
            evaluated = new Evaluated(
                    candidates,
                    results.stream()
                            .map(result -> receiving.copyOf(result.tokenCommitment()))
                            .toList(),
                    psi.sender(bucket.psi(bucket.role(), toolkit), record.psiSender(), candidates.values(), sending),
                    psi.receiver(
                            bucket.psi(bucket.peer(), toolkit), record.psiReceiver(), candidates.values(), receiving));
        }
    }

    PsiSender psiSender() {
        return requireNonNull(evaluated).psiSender();
    }

    PsiReceiver psiReceiver() {
        return requireNonNull(evaluated).psiReceiver();
    }

    void sendLabelSeed(Channel channel) {
        channel.send(Steps.LABEL_SEED, record.labelSeed());
    }

    void verifyTranslations(Channel channel) {
        translations.verify(
                channel.receive(Steps.LABEL_SEED, receiving.blocks(1)),
                requireNonNull(evaluated).tokenCommitments());
    }

    void reconcile(Channel channel) {
        output =
                requireNonNull(evaluated).candidates().outputAmong(psiReceiver().open(channel));
    }

    Bits result() {
        return requireNonNull(output).append(randomBits);
    }

    int bucketSize() {
        return bucket.size();
    }

    int psiRequestBytes() {
        return bucket.layout().security().reconciliation(bucket.size()).setBytes();
    }

    TwoPhasePsi.Bytes psiBytes() {
        return bucket.layout().psiBytes(bucket.size());
    }

    private SeededCopy seeded(int j, Arena arena) {
        return new SeededCopy(toolkit, bucket.own().get(j), record.ownSeeds().part(j, bucket.size()), arena);
    }
}
