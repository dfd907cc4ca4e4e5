package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Multiplies shares α and β with one bucket for each pair. Merging a bucket and using its triple are one step: the parties open
 * d = α ⊕ Σ x, and e = β ⊕ y for each layer. Then αβ = d·β ⊕ Σ (z ⊕ e·x). Its methods are its flights, in order.
 */
@Internal
public final class Multiplication {
    private final Authenticator party;
    private final Toolkit toolkit;
    private final Domain domain;
    private final Buckets buckets;
    private final Arena arena;

    /** The rows are d, and then each layer's e. */
    private final int rows;

    private final List<Buffer> openedMacs = new ArrayList<>();
    private final Buffer expectedSums;

    public Multiplication(Authenticator party, Buckets buckets, Arena arena) {
        this.party = party;
        this.toolkit = party.toolkit;
        this.domain = party.nextDomain();
        this.buckets = buckets;
        this.arena = arena;
        this.rows = 1 + buckets.layers();
        this.expectedSums = arena.blocks(rows);
    }

    public void sendBits(Channel channel, Shares left, Shares right) {
        Buffer bits = arena.take(rows, Bits.bytesFor(left.count()));
        for (int row = 0; row < rows; row++) {
            Buffer macs = difference(
                    row, Shares::macs, left, right, arena.takeDirty(left.macs().size()));
            toolkit.kernel().shares().lowestBits(macs, bits.part(row, rows));
            openedMacs.add(macs);
        }
        channel.send(Steps.DIFFERENCES, bits);
    }

    /** XORs the products into the target, which must not be used before {@link #verify}. Then it challenges the peer's bits. */
    public void addProducts(Channel channel, Shares left, Shares right, Shares target) {
        try (Arena scratch = toolkit.arena()) {
            Buffer bits = channel.receive(Steps.DIFFERENCES, scratch.take(rows, Bits.bytesFor(left.count())));
            Buffer challenge = scratch.blocks(1).randomize(toolkit.random());
            Buffer coefficients = coefficientsOf(challenge, left.count(), scratch);
            Buffer blocks = scratch.takeDirty(left.keys().size());
            for (int row = 0; row < rows; row++) {
                Buffer keys = difference(row, Shares::keys, left, right, blocks);
                Buffer values = toolkit.xor(bits.part(row, rows), toolkit.lowestBits(keys, scratch));
                Buffer peersMacs = toolkit.xorWhere(keys, party.delta(), values);
                toolkit.kernel().linear().gf128Sums(peersMacs, coefficients, expectedSums.part(row, rows));
            }
            addProducts(Shares::keys, right, bits, target, blocks);
            addProducts(Shares::macs, right, bits, target, blocks);
            buckets.release();
            channel.send(Steps.CHALLENGE, challenge);
        }
    }

    public void sendSums(Channel channel) {
        try (Arena scratch = toolkit.arena()) {
            Buffer challenge = channel.receive(Steps.CHALLENGE, scratch.blocks(1));
            Buffer coefficients = coefficientsOf(challenge, openedMacs.get(0).size() / Buffer.BLOCK, scratch);
            Buffer sums = scratch.blocks(rows);
            for (int row = 0; row < rows; row++) {
                toolkit.kernel().linear().gf128Sums(openedMacs.get(row), coefficients, sums.part(row, rows));
            }
            channel.send(Steps.MAC_SUMS, sums);
        }
    }

    public void verify(Channel channel) {
        CheatingException.unless(
                channel.receive(Steps.MAC_SUMS, arena.blocks(rows)).contentEquals(expectedSums),
                "the MACs of the buckets' opened bits are wrong");
    }

    /** Fills the target with the keys or the MACs of one row. */
    private Buffer difference(int row, Function<Shares, Buffer> plane, Shares left, Shares right, Buffer target) {
        if (row > 0) {
            buckets.forEachRun(row - 1, Lot.Member.Y, plane, target.copyFrom(plane.apply(right)), toolkit::xor);
            return target;
        }
        target.copyFrom(plane.apply(left));
        for (int layer = 0; layer < buckets.layers(); layer++) {
            buckets.forEachRun(layer, Lot.Member.X, plane, target, toolkit::xor);
        }
        return target;
    }

    private void addProducts(
            Function<Shares, Buffer> plane, Shares right, Buffer values, Shares target, Buffer scratch) {
        Buffer products = toolkit.xorWhere(plane.apply(target), plane.apply(right), values.part(0, rows));
        for (int layer = 0; layer < buckets.layers(); layer++) {
            buckets.forEachRun(layer, Lot.Member.Z, plane, products, toolkit::xor);
            buckets.forEachRun(layer, Lot.Member.X, plane, scratch, Buffer::copyFrom);
            toolkit.xorWhere(products, scratch, values.part(1 + layer, rows));
        }
    }

    private Buffer coefficientsOf(Buffer challenge, int count, Arena scratch) {
        return Coefficients.of(toolkit.prg(domain, challenge, scratch), 0, count, scratch);
    }
}
