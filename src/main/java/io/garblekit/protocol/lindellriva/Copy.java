package io.garblekit.protocol.lindellriva;

import io.garblekit.primitive.Domain;
import java.util.Arrays;
import java.util.List;

/** One garbled circuit of a batch, and the domains of all its hashes. */
record Copy(Shape shape, int index, Domain domain) {

    static List<Copy> of(Domain batch, Shape shape, int[] indexes) {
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

    Domain maskDomain() {
        return domain.child("mask commitments");
    }

    Domain onlineLabelDomain() {
        return domain.child("online label commitments");
    }

    Domain encodedLabelDomain() {
        return domain.child("encoded label commitments");
    }

    Domain tokenDomain() {
        return domain.child("tokens");
    }

    Domain tokenCommitmentDomain() {
        return domain.child("token commitment");
    }

    @Override
    public String toString() {
        return shape.name() + " circuit " + index;
    }
}
