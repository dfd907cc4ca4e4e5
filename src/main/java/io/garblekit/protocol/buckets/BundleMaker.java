package io.garblekit.protocol.buckets;

import io.garblekit.commitment.KeyCommitments;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.OutputTokens;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.spi.Environment;
import java.util.List;

/** Makes garbled-circuit bundles from seeds : for the garbler to send, and for the evaluator to compare. */
final class BundleMaker extends RoleTask {
    /** Takes what remains of a bundle once its tables have gone to the stream. The tokens are secret. Both are only lent. */
    interface Sink {
        void accept(int copy, Buffer header, Buffer tokens);
    }

    private final KeyCommitments commitments;

    BundleMaker(Environment environment) {
        super(environment);
        this.commitments = new KeyCommitments(toolkit);
    }

    /** Garbles copies of one shape together. */
    void make(List<SeededCopy> copies, TableStream maskedTables, Sink rest, Arena arena) {
        List<GarblingKeys> keys =
                copies.stream().map(copy -> copy.keys(garbling)).toList();
        List<TableMask> tableMasks = copies.stream()
                .map(copy -> copy.copy().tableMask(toolkit, copy.tableKey(), arena))
                .toList();
        TableStream masking = (i, offset, chunk) ->
                maskedTables.transfer(i, offset, tableMasks.get(i).applyToTables(offset, chunk));
        List<WireLabels> outputs = garbling.garble(copies.get(0).copy().shape().circuit(), keys, masking, arena);

        CircuitKind shape = copies.get(0).copy().shape();
        Buffer header = arena.takePublic(shape.headerBytes());
        CircuitKind.Online online = shape.online(header);
        for (int i = 0; i < copies.size(); i++) {
            commitToInputs(copies.get(i), keys.get(i), header);
            tableMasks.get(i).applyToDecoding(garbling.decoding(outputs.get(i)).writeTo(online.maskedDecoding()));
            try (Arena scratch = toolkit.arena()) {
                rest.accept(i, header, commitToTokens(copies.get(i).copy(), outputs.get(i), online, scratch));
            }
        }
    }

    /** Garbles copies as {@link #make} does, and returns only the digest of each bundle. */
    Buffer digests(List<SeededCopy> copies, Sink rest, Arena arena) {
        BundleDigests digests =
                new BundleDigests(toolkit, copies.stream().map(SeededCopy::copy).toList(), arena);
        make(
                copies,
                (i, offset, chunk) -> digests.add(i, chunk),
                (i, header, tokens) -> {
                    digests.add(i, header);
                    rest.accept(i, header, tokens);
                },
                arena);
        return digests.all(arena);
    }

    private void commitToInputs(SeededCopy seeded, GarblingKeys keys, Buffer header) {
        Copy copy = seeded.copy();
        CircuitKind shape = copy.shape();
        CircuitKind.Online online = shape.online(header);
        CircuitKind.Offline offline = shape.offline(header);
        online.hashKey().copyFrom(keys.hashKey());
        commitments.commit(copy.seedDomain(), seeded.seed(), offline.seedCommitment());
        commitments.commit(copy.tableKeyDomain(), seeded.tableKey(), online.tableKeyCommitment());
        shape.order().commit(seeded, offline.maskCommitments());

        InputLayout inputs = shape.inputs();
        Bits mask = seeded.mask();
        commitToLabels(
                copy.onlineLabelDomain(),
                keys.inputs().slice(0, inputs.onlineBits()),
                inputs.onlinePositions(mask, Bits.zeros(inputs.correctionBits())),
                online.labelCommitments());
        commitToLabels(
                copy.offlineLabelDomain(),
                keys.inputs().slice(inputs.onlineBits(), inputs.offlineBits()),
                inputs.offlinePositions(mask, Bits.zeros(inputs.encodedBits())),
                offline.labelCommitments());
    }

    private void commitToLabels(Domain domain, WireLabels wires, Bits order, Buffer pair) {
        try (Arena arena = toolkit.arena()) {
            Buffer labels = garbling.encode(wires, order, arena);
            commitments.commit(domain, labels, pair.part(0, 2));
            commitments.commit(
                    domain, toolkit.xorWhere(labels, wires.delta(), Bits.ones(order.length())), pair.part(1, 2));
        }
    }

    private Buffer commitToTokens(Copy copy, WireLabels outputs, CircuitKind.Online online, Arena arena) {
        if (!copy.shape().hasTokens()) {
            return arena.take(0);
        }
        Buffer tokens = OutputTokens.both(toolkit, copy.tokenDomain(), outputs, arena);
        commitments.commit(copy.tokenCommitmentDomain(), tokens, online.tokenCommitment());
        return tokens;
    }
}
