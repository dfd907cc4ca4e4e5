package io.garblekit.commitment;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.List;

/** The committer's side. Its item holds the value and the share t⁰; t¹ is t⁰ XOR the value's codeword. */
public final class XorCommitter extends XorCommitments {
    private final Buffer seedPair;

    XorCommitter(Channel channel, Toolkit toolkit, Domain domain, XorCode code, SenderBatch transfers) {
        super(channel, toolkit, domain, code);
        this.seedPair = transfers.random(0, code.length(), secrets);
    }

    XorCommitter(Channel channel, Toolkit toolkit, Domain domain, XorCode code, Buffer saved) {
        super(channel, toolkit, domain, code);
        this.seedPair = secrets.blocks(2 * code.length());
        for (int choice = 0; choice < 2; choice++) {
            renew(saved.part(choice, 2), seedPair.part(choice, 2));
        }
    }

    @Override
    public Buffer save(Arena arena) {
        return arena.copyOf(seedPair);
    }

    /** Turns commitments to random values, unused so far, into commitments to these. */
    public void choose(Buffer items, Buffer values) {
        guarded(() -> {
            try (Arena arena = toolkit.arena()) {
                channel.send(DIFFERENCES, toolkit.xor(code.values(items, arena), values));
                items.putColumn(0, code.itemBlocks(), values);
            }
        });
    }

    @Override
    void commitPieces(List<Piece> pieces, Tasks tasks) {
        tasks.forEach(pieces.size(), (index, stream) -> sendCorrections(pieces.get(index), stream));
        try (Arena arena = toolkit.arena()) {
            List<Combinations> checks = checks(channel.receive(CHALLENGE, arena.blocks(1)), arena);
            // Expanding the seeds again is quicker than transposing the items back.
            tasks.forEach(pieces.size(), (index, stream) -> {
                try (Arena scratch = toolkit.arena()) {
                    pieces.get(index).addTo(checks, expand(pieces.get(index), scratch));
                }
            });
            checks.forEach(check -> channel.send(CONSISTENCY, check.sums().used()));
        }
    }

    @Override
    void openEach(Channel stream, Buffer items) {
        try (Arena arena = toolkit.arena()) {
            int count = code.count(items);
            Buffer openings = arena.take(count, code.openingBytes());
            for (int i = 0; i < count; i++) {
                openings.put(i * code.openingBytes(), items, i * code.itemBytes(), code.openingBytes());
            }
            stream.send(OPENINGS, openings);
        }
    }

    @Override
    void openTogether(int taskCount, Source source, Tasks tasks) {
        tasks.forEach(
                taskCount,
                (task, stream) -> source.emit(task, items -> {
                    try (Arena scratch = toolkit.arena()) {
                        stream.send(VALUES, code.values(items, toolkit, scratch));
                    }
                }));
        try (Arena arena = toolkit.arena()) {
            Combinations batch = combinations(channel.receive(CHALLENGE, arena.blocks(1)), 0, arena);
            tasks.forEach(taskCount, (task, stream) -> combine(task, source, batch, items -> {}));
            channel.send(BATCH_PROOF, batch.sums().positions());
        }
    }

    @Override
    void proveLowestBits(Buffer items, XorCode.Rows blinders, Buffer bits) {
        Bits.lowestOf(items, code.itemBytes()).writeTo(bits);
        bits.put(bits.size() - Buffer.BLOCK, blinders.values(), 0, Buffer.BLOCK);
        channel.send(LOWEST_BITS, bits);
        try (Arena arena = toolkit.arena()) {
            Combinations proof = combinations(channel.receive(CHALLENGE, arena.blocks(1)), 0, arena);
            proof.add(items, 0, 0);
            proof.addBlinders(blinders);
            channel.send(LOWEST_BITS_PROOF, proof.sums().used());
        }
    }

    /** Sends what turns t⁰ ⊕ t¹ into a codeword. */
    private void sendCorrections(Piece piece, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            XorCode.Rows rows = expand(piece, arena);
            Buffer corrections = arena.copyOf(rows.parity());
            addStreams(secondSeeds(XorCode.VALUE_BITS, code.parityBits()), XorCode.VALUE_BITS, piece, corrections);
            code.addParity(rows.values(), corrections, toolkit.kernel());
            stream.send(CORRECTIONS, corrections);
            code.toItems(rows, piece.items(), toolkit.kernel(), arena);
        }
    }

    private XorCode.Rows expand(Piece piece, Arena arena) {
        XorCode.Rows rows = code.newRows(piece.blocks(), arena);
        addStreams(seedPair.part(0, 2), 0, piece, rows.positions());
        addStreams(secondSeeds(0, XorCode.VALUE_BITS), 0, piece, rows.values().copyFrom(rows.systematic()));
        return rows;
    }

    private Buffer secondSeeds(int first, int count) {
        return seedPair.part(1, 2).slice(first * Buffer.BLOCK, count * Buffer.BLOCK);
    }
}
