package io.garblekit.commitment;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;
import io.garblekit.security.PeerException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * XOR-homomorphic commitments to blocks (Frederiksen, Jakobsen, Nielsen and Trifiletti, 2016). Each party keeps a
 * commitment as an item of {@link XorCode#itemBytes}. When both XOR the same items, they get a commitment to the XOR of
 * the values; an item of zeros is one to zero. The committer's items show their {@linkplain XorCode#values values}, and
 * the receiver's do so once they are opened.
 *
 * <p>Both parties make the same calls. After a failure this refuses all calls, since a retry would leak the watched positions.
 */
public abstract sealed class XorCommitments implements AutoCloseable permits XorCommitter, XorReceiver {
    /** How many fresh commitments {@link #revealLowestBits} uses up. */
    public static final int BLINDERS = 128;

    static final Step CORRECTIONS = new Step("xor/corrections", "XOR commitments: corrections");
    static final Step CHALLENGE = new Step("xor/challenge", "XOR commitments: challenge");
    static final Step CONSISTENCY = new Step("xor/consistency", "XOR commitments: consistency");
    static final Step DIFFERENCES = new Step("xor/differences", "XOR commitments: chosen values");
    static final Step OPENINGS = new Step("xor/openings", "XOR commitments: openings");
    static final Step VALUES = new Step("xor/values", "XOR commitments: values");
    static final Step BATCH_PROOF = new Step("xor/batch-proof", "XOR commitments: proof of a batch");
    static final Step LOWEST_BITS = new Step("xor/lowest-bits", "XOR commitments: lowest bits");
    static final Step LOWEST_BITS_PROOF =
            new Step("xor/lowest-bits-proof", "XOR commitments: proof of the lowest bits");

    /** Runs numbered tasks, perhaps at once, each on the same channel as the peer's task of that number. */
    public interface Tasks {
        void forEach(int count, BiConsumer<Integer, Channel> task);

        static Tasks inOrder(Channel channel) {
            return (count, task) -> IntStream.range(0, count).forEach(index -> task.accept(index, channel));
        }
    }

    /** Gives the commitments of a batch, in parts. The committer asks twice, and must get the same. */
    public interface Source {
        /** Calls {@code open} on some items, any number of times. That returns with their values in place. */
        void emit(int task, Consumer<Buffer> open);
    }

    final Channel channel;
    final Toolkit toolkit;
    final XorCode code;
    final Domain domain;
    final Arena secrets;

    private final long nonce;
    private long blocksUsed;
    private volatile boolean closed;
    private volatile @Nullable PeerException lostConnection;

    XorCommitments(Channel channel, Toolkit toolkit, Domain domain, XorCode code) {
        this.channel = channel;
        this.toolkit = toolkit;
        this.code = code;
        this.domain = domain.child("XOR combinations");
        this.secrets = toolkit.arena();
        this.nonce = ByteBuffer.wrap(domain.child("XOR commitment rows").tag()).getLong();
    }

    /** Runs one OT for each position of the code, with a peer that calls {@link #receiver}. */
    public static XorCommitter committer(
            Channel channel, Toolkit toolkit, Domain domain, XorCode code, OtExtension<Malicious> ot) {
        try (OtSender sender = ot.sender(channel, toolkit, domain);
                SenderBatch transfers = sender.extend(code.length())) {
            return new XorCommitter(channel, toolkit, domain, code, transfers);
        }
    }

    public static XorReceiver receiver(
            Channel channel, Toolkit toolkit, Domain domain, XorCode code, OtExtension<Malicious> ot) {
        try (OtReceiver receiver = ot.receiver(channel, toolkit, domain);
                ReceiverBatch transfers = receiver.extend(Bits.random(code.length(), toolkit.random()))) {
            return new XorReceiver(channel, toolkit, domain, code, transfers);
        }
    }

    /** Goes on from what {@link #save} gave, in a fresh domain and with no message. Earlier items stay good. */
    public static XorCommitter resumeCommitter(
            Channel channel, Toolkit toolkit, Domain domain, XorCode code, Buffer saved) {
        return new XorCommitter(channel, toolkit, domain, code, saved);
    }

    public static XorReceiver resumeReceiver(
            Channel channel, Toolkit toolkit, Domain domain, XorCode code, Buffer saved) {
        return new XorReceiver(channel, toolkit, domain, code, saved);
    }

    /**
     * Returns the secrets from the OTs. Fresh OTs cannot replace them: a receiver that watched other positions in those would
     * read an old value from its XOR with a new one. Destroy them after a failed check.
     */
    public abstract Buffer save(Arena arena);

    public final XorCode code() {
        return code;
    }

    /** Fills the buffer with commitments to random values. Three flights. */
    public final void commit(Buffer items, Tasks tasks) {
        int blocks = XorCode.blocksFor(code.count(items));
        List<Piece> pieces = new ArrayList<>();
        for (int first = 0; first < blocks; first += Combinations.PIECE_BLOCKS) {
            int at = first * 128 * code.itemBytes();
            Buffer part = items.slice(at, Math.min(Combinations.PIECE * code.itemBytes(), items.size() - at));
            pieces.add(new Piece(blocksUsed + first, XorCode.blocksFor(code.count(part)), part, Piece.NO_CHECK));
        }
        for (int check = 0; check < code.checks(); check++) {
            pieces.add(new Piece(blocksUsed + blocks + check, 1, items.slice(0, 0), check));
        }
        blocksUsed += blocks + code.checks();
        guarded(() -> commitPieces(pieces, tasks));
    }

    /** Opens each directly, in one message. Threads may do so at once, on their own channels. */
    public final void open(Channel stream, Buffer items) {
        guarded(() -> openEach(stream, items));
    }

    /** Opens any number for the price of their values and three flights. They are verified only once this returns. */
    public final void openBatch(int taskCount, Source source, Tasks tasks) {
        guarded(() -> openTogether(taskCount, source, tasks));
    }

    /**
     * VerLeak of Nielsen, Schneider and Trifiletti (2017): proves the lowest bit of each value, and reveals nothing else.
     * The {@link #BLINDERS} must be fresh, and are good for nothing afterwards.
     */
    public final Bits revealLowestBits(Buffer items, Buffer blinders) {
        if (code.count(blinders) != BLINDERS) {
            throw new IllegalArgumentException("revealing takes " + BLINDERS + " blinders");
        }
        int count = code.count(items);
        try (Arena arena = toolkit.arena()) {
            Buffer bits = arena.blocks(XorCode.blocksFor(count) + 1);
            guarded(() -> proveLowestBits(items, code.toRows(blinders, toolkit.kernel(), arena), bits));
            return Bits.read(bits, count);
        }
    }

    /** Wipes the seeds. */
    @Override
    public final synchronized void close() {
        closed = true;
        secrets.close();
    }

    /** Consecutive blocks of the rows' streams: commitments, or the blinders of one check. */
    record Piece(long firstBlock, int blocks, Buffer items, int blindsCheck) {
        static final int NO_CHECK = -1;

        void addTo(List<Combinations> checks, XorCode.Rows rows) {
            if (blindsCheck == NO_CHECK) {
                checks.forEach(check -> check.add(rows, 0, firstBlock));
            } else {
                checks.get(blindsCheck).addBlinders(rows);
            }
        }
    }

    abstract void commitPieces(List<Piece> pieces, Tasks tasks);

    abstract void openEach(Channel stream, Buffer items);

    abstract void openTogether(int taskCount, Source source, Tasks tasks);

    /** Leaves in {@code bits} those of the items, padded to whole blocks, and then those of the blinders. */
    abstract void proveLowestBits(Buffer items, XorCode.Rows blinders, Buffer bits);

    /** Hashes a seed for each position into one for this domain, so that no stream is ever used again. */
    final void renew(Buffer saved, Buffer seeds) {
        try (Arena arena = toolkit.arena()) {
            Buffer digests = arena.take(code.length(), Hash.BYTES);
            toolkit.hash().digestEach(domain.child("renewed seeds"), saved, digests);
            digests.getColumn(0, Hash.BYTES / Buffer.BLOCK, seeds);
        }
    }

    /** The seeds are those of the positions from {@code firstPosition} on. Each position has a nonce of its own. */
    final void addStreams(Buffer seeds, int firstPosition, Piece piece, Buffer rows) {
        toolkit.kernel().ciphers().aesCtr(seeds, nonce + firstPosition, piece.firstBlock(), rows);
    }

    final Combinations combinations(Buffer challenge, int number, Arena arena) {
        return new Combinations(toolkit, code, domain.child("check", number), challenge, arena);
    }

    final List<Combinations> checks(Buffer challenge, Arena arena) {
        return IntStream.range(0, code.checks())
                .mapToObj(check -> combinations(challenge, check, arena))
                .toList();
    }

    /** Hands the source's items to {@code first}, and adds them to the sums. */
    final void combine(int task, Source source, Combinations sums, Consumer<Buffer> first) {
        long[] nextBlock = {0};
        source.emit(task, items -> {
            first.accept(items);
            nextBlock[0] = sums.add(items, task, nextBlock[0]);
        });
    }

    final void guarded(Runnable step) {
        PeerException lost = lostConnection;
        if (lost != null) {
            // Another thread of the same call may report this first.
            throw new PeerException(String.valueOf(lost.getMessage()), lost);
        }
        if (closed) {
            throw new IllegalStateException("these commitments' seeds were destroyed; start again from fresh OTs");
        }
        try {
            step.run();
        } catch (PeerException e) {
            lostConnection = e;
            throw e;
        } catch (RuntimeException | Error e) {
            // Other threads may still be using the seeds, so wiping them is left to close().
            closed = true;
            throw e;
        }
    }
}
