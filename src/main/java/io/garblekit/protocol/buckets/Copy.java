package io.garblekit.protocol.buckets;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.TableMask;
import java.util.Arrays;
import java.util.List;

/** One garbled circuit of a batch, and the domains of all its hashes. */
public record Copy(CircuitKind shape, int index, Domain domain) {

    public static List<Copy> of(Domain batch, CircuitKind shape, int[] indexes) {
        return Arrays.stream(indexes)
                .mapToObj(index -> new Copy(shape, index, batch.child(shape.name(), index)))
                .toList();
    }

    Domain seedDomain() {
        return domain.child("seed commitment");
    }

    Domain tableKeyDomain() {
        return domain.child("table key commitment");
    }

    public Domain maskDomain() {
        return domain.child("mask commitments");
    }

    Domain onlineLabelDomain() {
        return domain.child("online label commitments");
    }

    Domain offlineLabelDomain() {
        return domain.child("offline label commitments");
    }

    Domain tokenDomain() {
        return domain.child("tokens");
    }

    public Domain tokenCommitmentDomain() {
        return domain.child("token commitment");
    }

    @Override
    public String toString() {
        return shape.name() + " circuit " + index;
    }

    TableMask tableMask(Toolkit toolkit, Buffer key, Arena arena) {
        return new TableMask(toolkit.prg(domain().child("table mask"), key, arena));
    }
}
