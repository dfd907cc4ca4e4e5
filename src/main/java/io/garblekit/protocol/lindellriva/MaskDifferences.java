package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.SplitCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The evaluator's side of the difference proof: one chain of claims through the masks of each bucket. */
final class MaskDifferences implements AutoCloseable {
    private final Toolkit toolkit;
    private final SplitCommitments masks;
    private final int claimsPerBucket;
    private final StoredRecord claims;

    MaskDifferences(Environment environment, Batch batch) {
        this.toolkit = environment.toolkit();
        this.masks = batch.layout().masks();
        this.claimsPerBucket =
                batch.sizes().main().bucket() + batch.sizes().recovery().bucket() - 1;
        this.claims = environment.store().create(claimAt(batch.executions(), 1));
    }

    void receiveClaims(int execution, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            Buffer claim = arena.take(masks.claimBytes());
            for (int link = 1; link <= claimsPerBucket; link++) {
                claims.write(claimAt(execution, link), stream.receive(Steps.CLAIM, claim));
            }
        }
    }

    void verify(
            int execution,
            List<Copy> chain,
            Function<CircuitKind, ReceivedBundles> bundles,
            Bits challenge,
            Channel stream) {
        try (Arena arena = toolkit.arena()) {
            Buffer claim = arena.take(masks.claimBytes());
            Buffer previous = arena.take(masks.openingBytes());
            Buffer opening = arena.take(masks.openingBytes());
            for (int link = 0; link < chain.size(); link++) {
                Copy copy = chain.get(link);
                stream.receive(Steps.SPLIT_OPENING, opening);
                CheatingException.unless(
                        masks.verifyOpening(
                                copy.maskDomain(),
                                bundles.apply(copy.shape()).maskCommitments(copy, arena),
                                challenge,
                                opening),
                        "the opened halves of a mask do not match their commitments");
                CheatingException.unless(
                        link == 0
                                || masks.verifyClaim(
                                        claims.read(claimAt(execution, link), claim), challenge, previous, opening),
                        "the garbler claimed a false difference between two masks");
                previous.copyFrom(opening);
            }
        }
    }

    /** Returns, for each link, the first mask XOR its own. Call it only for a verified bucket. */
    List<Bits> offsets(int execution, int bits, Arena arena) {
        List<Bits> offsets = new ArrayList<>(List.of(Bits.zeros(bits)));
        Buffer difference = arena.take(Bits.bytesFor(bits));
        for (int link = 1; link <= claimsPerBucket; link++) {
            offsets.add(offsets.get(link - 1).xor(Bits.read(claims.read(claimAt(execution, link), difference), bits)));
        }
        return offsets;
    }

    @Override
    public void close() {
        claims.close();
    }

    private long claimAt(int execution, int link) {
        return ((long) execution * claimsPerBucket + link - 1) * masks.claimBytes();
    }
}
