package io.garblekit.protocol.dualex;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BucketEvaluator;
import io.garblekit.security.CheatingException;
import java.util.List;

/**
 * What the peer's circuits gave, and the reconciliation value of each. A bad circuit can misbehave on chosen inputs only,
 * so garbage and disagreement are secrets: there are always B distinct values, and making them is always the same work.
 */
final class Candidates {
    private final List<Bits> outputs;
    private final Buffer values;

    Candidates(
            Toolkit toolkit,
            Bucket bucket,
            List<BucketEvaluator.Result> results,
            Translations translations,
            Buffer ownLabelPair,
            Arena arena) {
        this.outputs = results.stream().map(BucketEvaluator.Result::output).toList();
        this.values = arena.blocks(results.size()).randomize(toolkit.random());
        Domain domain = bucket.reconciliationDomain();
        for (int j = 0; j < results.size(); j++) {
            try (Arena scratch = toolkit.arena()) {
                Bits y = outputs.get(j);
                Buffer peers = translations.translate(j, results.get(j), scratch);
                Buffer own = toolkit.select(ownLabelPair, y, scratch);
                List<Buffer> byRole = bucket.role() == 0 ? List.of(own, peers) : List.of(peers, own);
                keepIfNew(j, value(toolkit, domain, y, byRole, scratch), translations.validityMask(peers, y, scratch));
            }
        }
    }

    /** Returns one block for each circuit. It is random if the circuit gave garbage, or what an earlier one gave. */
    Buffer values() {
        return values;
    }

    /** The peer can know the value of the right output only, so any match is that. */
    Bits outputAmong(Bits matches) {
        Bits output = Bits.zeros(outputs.get(0).length());
        int count = 0;
        for (int j = 0; j < outputs.size(); j++) {
            output = outputs.get(j).ifSetElse(-matches.get(j), output);
            count += matches.get(j);
        }
        CheatingException.unless(
                count == 1, "the parties' outputs do not reconcile; the peer may have learned one bit about the input");
        return output;
    }

    /** This is a hash, where the paper has an XOR. In an XOR, labels can be made to cancel, and wrong outputs to reconcile. */
    private static Buffer value(Toolkit toolkit, Domain domain, Bits y, List<Buffer> labelsByRole, Arena arena) {
        int labelBytes = y.length() * Buffer.BLOCK;
        Buffer message = arena.take(2 * labelBytes + Bits.bytesFor(y.length()));
        Cursor fields = message.cursor();
        labelsByRole.forEach(labels -> fields.next(labelBytes).copyFrom(labels));
        y.writeTo(fields.rest());
        Buffer digest = arena.take(Hash.BYTES);
        toolkit.hash().digestEach(domain, message, digest);
        return digest.slice(0, Buffer.BLOCK);
    }

    private void keepIfNew(int j, Buffer value, long valid) {
        long keep = valid;
        for (int earlier = 0; earlier < j; earlier++) {
            keep &= ~values.equalityMask(earlier * Buffer.BLOCK, value);
        }
        values.putIfSet(keep, j * Buffer.BLOCK, value);
    }
}
