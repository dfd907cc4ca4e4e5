package io.garblekit.ot;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.nio.ByteBuffer;

/**
 * OTs whose two strings all differ by one Δ, of which a cheating receiver learns nothing (section 3.2 of Nielsen,
 * Schneider and Trifiletti, 2017). The rows of a KOS extension are such strings, but its check can leak bits of the
 * secret. So the extension has s more columns, and a random matrix compresses them.
 *
 * <p>The matrix must be drawn after the check, so each call has a fresh secret and matrix, from base OTs that the given
 * extension supplies. The sender then shifts the result onto its own Δ. A cheating sender is bound to one Δ in each call.
 */
public record DeltaOt(Channel channel, Toolkit toolkit, int security) {
    static final Step COLUMNS = new Step("delta-ot/columns", "Δ-OT: columns");
    static final Step CHALLENGE = new Step("delta-ot/challenge", "Δ-OT: challenge");
    static final Step SUMS = new Step("delta-ot/sums", "Δ-OT: sums");
    static final Step EXTRACTOR = new Step("delta-ot/extractor", "Δ-OT: the matrix and the shift");

    /** Returns what the receiver sends for so many OTs. */
    @Internal
    public static long receiversBytes(int security, int count) {
        return (long) columns(security) * (blocksFor(count) + 1) * Buffer.BLOCK;
    }

    /** Returns what the sender sends, its base OTs included. */
    @Internal
    public static long sendersBytes(int security) {
        return (columns(security) + 4 * 128L) * Buffer.BLOCK;
    }

    /** Returns the string of choice 0 for each. The domain must be fresh. */
    public Buffer send(OtReceiver base, Domain domain, Buffer delta, int count, Arena arena) {
        int columns = columns(security);
        int blocks = blocksFor(count);
        Bits secret = Bits.random(columns, toolkit.random());
        try (Arena scratch = toolkit.arena();
                ReceiverBatch seeds = base.extend(secret)) {
            Buffer q = scratch.take(columns, blocks * Buffer.BLOCK);
            toolkit.xorWhere(q, channel.receive(COLUMNS, scratch.take(q.size())), secret);
            expand(seeds.random(0, columns, scratch), domain, q);

            Buffer challenge = scratch.blocks(1).randomize(toolkit.random());
            channel.send(CHALLENGE, challenge);
            Buffer sums = scratch.blocks(columns);
            toolkit.kernel()
                    .linear()
                    .gf128Sums(q, Matrix.coefficients(toolkit.prg(domain, challenge, scratch), blocks, scratch), sums);
            Cursor answer = channel.receive(SUMS, scratch.blocks(1 + columns)).cursor();
            toolkit.xorWhere(sums, answer.next(Buffer.BLOCK), secret);
            CheatingException.unless(sums.contentEquals(answer.rest()), "the Δ-OT's columns hold inconsistent choices");

            Buffer extractor = scratch.blocks(columns + 1);
            Cursor fields = extractor.cursor();
            Buffer matrix = fields.next(columns * Buffer.BLOCK).randomize(toolkit.random());
            Buffer secretRows = toolkit.xorWhere(scratch.blocks(columns), scratch.copyOf(Bits.ones(128)), secret);
            toolkit.xor(fields.rest().copyFrom(extract(matrix, secretRows, 1, scratch)), delta);
            channel.send(EXTRACTOR, extractor);
            return arena.copyOf(extract(matrix, q, count, scratch));
        }
    }

    /** Returns the chosen string of each. */
    public Buffer receive(OtSender base, Domain domain, Bits choices, Arena arena) {
        int columns = columns(security);
        int blocks = blocksFor(choices.length());
        try (Arena scratch = toolkit.arena();
                SenderBatch seeds = base.extend(columns)) {
            Buffer seedPair = seeds.random(0, columns, scratch);
            Buffer x = scratch.copyOf(choices.append(Bits.random(128 * blocks - choices.length(), toolkit.random())));
            Buffer t = expand(seedPair.part(0, 2), domain, scratch.take(columns, x.size()));
            Buffer corrections = expand(seedPair.part(1, 2), domain, scratch.copyOf(t));
            channel.send(COLUMNS, toolkit.xorWhere(corrections, x, Bits.ones(columns)));

            Prg challenge = toolkit.prg(domain, channel.receive(CHALLENGE, scratch.blocks(1)), scratch);
            Buffer coefficients = Matrix.coefficients(challenge, blocks, scratch);
            Buffer answer = scratch.blocks(1 + columns);
            Cursor sums = answer.cursor();
            toolkit.kernel().linear().gf128Sums(x, coefficients, sums.next(Buffer.BLOCK));
            toolkit.kernel().linear().gf128Sums(t, coefficients, sums.rest());
            channel.send(SUMS, answer);

            Cursor extractor =
                    channel.receive(EXTRACTOR, scratch.blocks(columns + 1)).cursor();
            Buffer strings = extract(extractor.next(columns * Buffer.BLOCK), t, choices.length(), scratch);
            return toolkit.xorWhere(arena.copyOf(strings), extractor.rest(), choices);
        }
    }

    private Buffer expand(Buffer seeds, Domain domain, Buffer columns) {
        toolkit.kernel().ciphers().aesCtr(seeds, ByteBuffer.wrap(domain.tag()).getLong(), 0, columns);
        return columns;
    }

    /** Returns the first rows of the columns times the matrix. */
    private Buffer extract(Buffer matrix, Buffer columns, int count, Arena arena) {
        Buffer compressed = arena.take(128, columns.size() / columns(security));
        toolkit.kernel().linear().multiplyRows(matrix, columns, columns(security), compressed);
        Buffer strings = arena.take(compressed.size());
        toolkit.kernel().linear().transpose(compressed, 128, strings);
        return strings.slice(0, count * Buffer.BLOCK);
    }

    private static int columns(int security) {
        return 128 + 8 * Bits.bytesFor(security);
    }

    /** Returns the blocks of a column, with one more that blinds the check. */
    private static int blocksFor(int count) {
        return (count + 127) / 128 + 1;
    }
}
