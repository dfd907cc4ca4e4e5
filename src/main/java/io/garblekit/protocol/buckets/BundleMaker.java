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
import java.util.ArrayList;
import java.util.List;

/** Makes garbled-circuit bundles from seeds : for the garbler to send, and for the evaluator to compare. */
final class BundleMaker extends RoleTask {
    /** What remains of a bundle once its tables have gone to the stream. The tokens are secret. */
    record Bundle(Buffer header, Buffer tokens) {}

    private final KeyCommitments commitments;

    BundleMaker(Environment environment) {
        super(environment);
        this.commitments = new KeyCommitments(toolkit);
    }

    /** Garbles copies of one shape together. */
    List<Bundle> make(List<SeededCopy> copies, TableStream maskedTables, Arena arena) {
        List<GarblingKeys> keys =
                copies.stream().map(copy -> copy.keys(garbling)).toList();
        List<TableMask> tableMasks = copies.stream()
                .map(copy -> copy.copy().tableMask(toolkit, copy.tableKey(), arena))
                .toList();
        TableStream masking = (i, offset, chunk) ->
                maskedTables.transfer(i, offset, tableMasks.get(i).applyToTables(offset, chunk));
        List<WireLabels> outputs = garbling.garble(copies.get(0).copy().shape().circuit(), keys, masking, arena);

        List<Bundle> bundles = new ArrayList<>();
        for (int i = 0; i < copies.size(); i++) {
            Copy copy = copies.get(i).copy();
            Buffer header = arena.take(copy.shape().headerBytes());
            commitToInputs(copies.get(i), keys.get(i), header);
            CircuitKind.Online online = copy.shape().online(header);
            tableMasks.get(i).applyToDecoding(garbling.decoding(outputs.get(i)).writeTo(online.maskedDecoding()));
            bundles.add(new Bundle(header, commitToTokens(copy, outputs.get(i), online, arena)));
        }
        return bundles;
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
            commitments.commit(domain, garbling.encode(wires, order, arena), pair.part(0, 2));
            commitments.commit(
                    domain, garbling.encode(wires, order.xor(Bits.ones(order.length())), arena), pair.part(1, 2));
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
