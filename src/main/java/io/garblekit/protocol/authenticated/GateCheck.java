package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.RunningHash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.shares.Coefficients;

/**
 * What the parties compare about some AND gates once they are evaluated. A hash of the gates' labels shows the garbler that the
 * masked values are the evaluator's true ones. A sum of MACs shows the evaluator that each gate has
 * e = ΛαΛβ ⊕ Λγ ⊕ Λα·λβ ⊕ Λβ·λα ⊕ λαλβ ⊕ λγ = 0.
 */
final class GateCheck {
    private final Run run;
    private final Toolkit toolkit;
    private final Domain domain;
    private final Buffer challenge;
    private final RunningHash labels;
    private final Buffer sum;
    private long gates;

    GateCheck(Run run, Domain domain, Arena arena) {
        this.run = run;
        this.toolkit = run.toolkit();
        this.domain = domain;
        this.challenge = arena.blocks(1);
        this.labels = new RunningHash(toolkit.hash(), domain, arena);
        this.sum = arena.blocks(1);
    }

    /** The evaluator sends this only once it has all the tables and input labels of these gates. */
    void sendChallenge(Channel channel) {
        channel.send(Steps.CHALLENGE, challenge.randomize(toolkit.random()));
    }

    void receiveChallenge(Channel channel) {
        channel.receive(Steps.CHALLENGE, challenge);
    }

    /** Adds the garbler's MACs of each e. Its key planes hold the operands' labels by now. */
    void addMacs(Planes planes) {
        try (Arena arena = toolkit.arena()) {
            Buffer left = toolkit.lowestBits(planes.gates(Plane.LEFT_KEY), arena);
            Buffer right = toolkit.lowestBits(planes.gates(Plane.RIGHT_KEY), arena);
            Buffer macs = toolkit.xorWhere(planes.gates(Plane.MAC), planes.gates(Plane.RIGHT_MAC), left);
            add(planes, toolkit.xorWhere(macs, planes.gates(Plane.LEFT_MAC), right), arena);
        }
    }

    /** Adds the evaluator's keys of each e, which equal those MACs if e is 0. Its MAC planes hold the operands' labels by now. */
    void addKeys(Planes planes, Buffer maskedValues) {
        try (Arena arena = toolkit.arena()) {
            Buffer left = toolkit.lowestBits(planes.gates(Plane.LEFT_MAC), arena);
            Buffer right = toolkit.lowestBits(planes.gates(Plane.RIGHT_MAC), arena);
            Buffer keys = toolkit.xorWhere(planes.gates(Plane.KEY), planes.gates(Plane.RIGHT_KEY), left);
            toolkit.xorWhere(keys, planes.gates(Plane.LEFT_KEY), right);
            byte[] known = maskedValues.toArray();
            for (int i = 0; i < known.length; i++) {
                known[i] = (byte) (known[i] ^ (left.getByte(i) & right.getByte(i)));
            }
            add(planes, toolkit.xorWhere(keys, run.delta(), arena.copyOf(known)), arena);
        }
    }

    void sendLabelHash(Channel channel) {
        channel.send(Steps.LABEL_HASH, labels.digest());
    }

    /** With false masked values, the sum would give the evaluator the values of inner wires. So the hash is checked first. */
    void verifyLabelsAndSendSum(Channel channel) {
        requireEqual(
                channel,
                Steps.LABEL_HASH,
                labels.digest(),
                "the evaluator does not hold the labels of its masked values");
        channel.send(Steps.ZERO_SUM, sum);
    }

    /** Whether this fails depends on masked values alone, which are uniform whatever the inputs are. */
    void verifySum(Channel channel) {
        requireEqual(channel, Steps.ZERO_SUM, sum, "a garbled gate gave a wrong value");
    }

    private void add(Planes planes, Buffer blocks, Arena arena) {
        int count = planes.piece().items(Kind.GATES);
        Buffer coefficients = Coefficients.of(toolkit.prg(domain, challenge, arena), gates, count, arena);
        toolkit.kernel().linear().gf128Sums(blocks, coefficients, sum);
        labels.add(planes.gates(Plane.LABEL));
        gates += count;
    }

    private void requireEqual(Channel channel, Step step, Buffer own, String otherwise) {
        try (Arena arena = toolkit.arena()) {
            CheatingException.unless(
                    channel.receive(step, arena.take(own.size())).contentEquals(own), otherwise);
        }
    }
}
