package io.garblekit.commitment;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.List;

/** The receiver's side. At position i its item holds the share t⁰ or t¹, as its secret choice b_i says. */
public final class XorReceiver extends XorCommitments {
    private static final String FALSE_OPENING = "an opening does not match its XOR commitment";

    private final Buffer seeds;
    private final Buffer choices;

    XorReceiver(Channel channel, Toolkit toolkit, Domain domain, XorCode code, ReceiverBatch transfers) {
        super(channel, toolkit, domain, code);
        this.seeds = transfers.random(0, code.length(), secrets);
        this.choices = secrets.copyOf(transfers.choices(0, code.length()));
    }

    XorReceiver(Channel channel, Toolkit toolkit, Domain domain, XorCode code, Buffer saved) {
        super(channel, toolkit, domain, code);
        Cursor fields = saved.cursor();
        this.seeds = secrets.blocks(code.length());
        renew(fields.next(seeds.size()), seeds);
        this.choices = secrets.copyOf(fields.rest());
    }

    @Override
    public Buffer save(Arena arena) {
        return arena.concat(seeds, choices);
    }

    /** Runs the receiver's side of {@link XorCommitter#choose}. */
    public void acceptChosen(Buffer items) {
        guarded(() -> {
            try (Arena arena = toolkit.arena()) {
                Buffer change = arena.take(items.size());
                toolkit.putColumn(
                        change, 0, code.itemBlocks(), channel.receive(DIFFERENCES, arena.blocks(code.count(items))));
                XorCode.Rows rows = code.toRows(change, toolkit.kernel(), arena);
                addWatched(rows.values(), rows.positions(), arena);
                rows.values().wipe();
                code.toItems(rows, change, toolkit.kernel(), arena);
                toolkit.xor(items, change);
            }
        });
    }

    /** The challenge is drawn first so that one pass will do, but stays secret until all corrections have arrived. */
    @Override
    void commitPieces(List<Piece> pieces, Tasks tasks) {
        try (Arena arena = toolkit.arena()) {
            Buffer challenge = arena.blocks(1).randomize(toolkit.random());
            List<Combinations> checks = checks(challenge, arena);
            tasks.forEach(pieces.size(), (index, stream) -> receiveCorrections(pieces.get(index), checks, stream));
            channel.send(CHALLENGE, challenge);
            for (Combinations check : checks) {
                XorCode.Rows opened = code.newRows(1, arena);
                channel.receive(CONSISTENCY, opened.used());
                verify(opened, check.sums(), "the XOR commitments' corrections do not make codewords");
            }
        }
    }

    @Override
    void openEach(Channel stream, Buffer items) {
        try (Arena arena = toolkit.arena()) {
            int count = code.count(items);
            Buffer openings = stream.receive(OPENINGS, arena.take(count, code.openingBytes()));
            Buffer opened = arena.take(items.size());
            for (int i = 0; i < count; i++) {
                opened.put(i * code.itemBytes(), openings, i * code.openingBytes(), code.openingBytes());
            }
            verify(
                    code.toRows(opened, toolkit.kernel(), arena),
                    code.toRows(items, toolkit.kernel(), arena),
                    FALSE_OPENING);
            toolkit.putColumn(items, 0, code.itemBlocks(), code.values(opened, arena));
        }
    }

    @Override
    void openTogether(int taskCount, Source source, Tasks tasks) {
        try (Arena arena = toolkit.arena()) {
            Buffer challenge = arena.blocks(1).randomize(toolkit.random());
            Combinations batch = combinations(challenge, 0, arena);
            tasks.forEach(
                    taskCount,
                    (task, stream) -> combine(task, source, batch, items -> {
                        try (Arena scratch = toolkit.arena()) {
                            toolkit.putColumn(
                                    items,
                                    0,
                                    code.itemBlocks(),
                                    stream.receive(VALUES, scratch.blocks(code.count(items))));
                        }
                    }));
            channel.send(CHALLENGE, challenge);
            XorCode.Rows opened = code.newRows(1, arena);
            opened.values().copyFrom(batch.sums().values());
            channel.receive(BATCH_PROOF, opened.positions());
            verify(opened, batch.sums(), FALSE_OPENING);
        }
    }

    @Override
    void proveLowestBits(Buffer items, XorCode.Rows blinders, Buffer bits) {
        channel.receive(LOWEST_BITS, bits);
        try (Arena arena = toolkit.arena()) {
            Buffer challenge = arena.blocks(1).randomize(toolkit.random());
            channel.send(CHALLENGE, challenge);
            Combinations proof = combinations(challenge, 0, arena);
            int blocks = (int) proof.add(items, 0, 0);
            proof.addBlinders(blinders);
            XorCode.Rows opened = code.newRows(1, arena);
            channel.receive(LOWEST_BITS_PROOF, opened.used());
            verify(opened, proof.sums(), FALSE_OPENING);

            Buffer claimed = arena.copyOf(bits.item(blocks, Buffer.BLOCK));
            toolkit.kernel()
                    .linear()
                    .gf128Sums(bits.slice(0, blocks * Buffer.BLOCK), proof.coefficients(0, 0, blocks, arena), claimed);
            CheatingException.unless(
                    claimed.contentEquals(opened.values().item(0, Buffer.BLOCK)),
                    "the committer claimed a false lowest bit");
        }
    }

    private void receiveCorrections(Piece piece, List<Combinations> checks, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            XorCode.Rows rows = code.newRows(piece.blocks(), arena);
            addStreams(seeds, 0, piece, rows.positions());
            Buffer corrections =
                    stream.receive(CORRECTIONS, arena.take(rows.parity().size()));
            Buffer parityChoices = choices.slice(Buffer.BLOCK, choices.size() - Buffer.BLOCK);
            toolkit.kernel().linear().xorWhere(rows.parity(), corrections, parityChoices, code.parityBits());
            piece.addTo(checks, rows);
            code.toItems(rows, piece.items(), toolkit.kernel(), arena);
        }
    }

    /** From t⁰ and the values, derives the watched shares, and compares all of them. It overwrites {@code opened}. */
    private void verify(XorCode.Rows opened, XorCode.Rows held, String otherwise) {
        try (Arena arena = toolkit.arena()) {
            addWatched(opened.values(), opened.positions(), arena);
            CheatingException.unless(toolkit.equal(opened.positions(), held.positions()), otherwise);
        }
    }

    private void addWatched(Buffer valueRows, Buffer positions, Arena arena) {
        toolkit.kernel()
                .linear()
                .xorWhere(positions, code.encode(valueRows, toolkit.kernel(), arena), choices, code.length());
    }
}
