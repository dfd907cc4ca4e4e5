package io.garblekit.sweep;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.UInt;
import io.garblekit.ot.OtExtensions;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.psi.SetIntersections;
import io.garblekit.testing.Match;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A protocol on a function that all parties learn. Its 18 bits of output depend on 6 bits of each party, so a forged output is
 * hardly ever one that an input explains. Neither width fills whole bytes, so messages have padding.
 *
 * @param stored whether the parties prepare into stores
 */
record Scenario(String name, Job job, boolean stored) {
    static final int BITS = 6;
    static final String OUTPUT = "result";

    private static final int MASK = (1 << BITS) - 1;

    static List<Scenario> all() {
        ThreeParty precomputing = Protocols.threeParty().withPrecomputation(true);
        return List.of(
                of("yao", Protocols.yao(), false),
                of("lindell-riva", Protocols.lindellRiva(), false),
                of("dualex", Protocols.dualEx(), false),
                of("dualex, async", Protocols.dualEx().withPsi(SetIntersections.asynchronous()), false),
                of("shelat-shen", Protocols.shelatShen(), false),
                of("shelat-shen, saving", Protocols.shelatShen().withBandwidthSaving(true), false),
                of("lego", Protocols.lego(), false),
                of("lego, stored and unbatched", Protocols.lego().withBatchedOpenings(false), true),
                of("three-party", Protocols.threeParty(), false),
                of(
                        "three-party, naor and unhashed",
                        Protocols.threeParty()
                                .withCommitments(ThreeParty.Commitments.NAOR)
                                .withHashing(false),
                        false),
                of("three-party, stored", precomputing, true),
                of("authenticated", Protocols.authenticated(), false),
                of("authenticated, stored", Protocols.authenticated(), true),
                of("yao, softspoken", Protocols.yao().withOt(OtExtensions.softSpoken()), false));
    }

    /** What the circuit computes, written again. */
    static int function(int[] inputs) {
        int xor = IntStream.of(inputs).reduce(0, (a, b) -> a ^ b);
        int sum = IntStream.of(inputs).sum() & MASK;
        int product = IntStream.of(inputs).reduce(1, (a, b) -> a * b) & MASK;
        return xor | (sum << BITS) | (product << (2 * BITS));
    }

    int parties() {
        return job.parties().size();
    }

    boolean isOnlySemiHonest() {
        return job.protocol().name().equals("yao");
    }

    @Override
    public String toString() {
        return name;
    }

    private static Scenario of(String name, Protocol protocol, boolean stored) {
        List<String> parties = Match.NAMES.subList(0, protocol.roles().size());
        CircuitBuilder circuit = new CircuitBuilder();
        List<UInt> inputs =
                parties.stream().map(party -> circuit.unsigned(party, BITS)).toList();
        circuit.output(
                OUTPUT,
                inputs.stream()
                        .reduce(UInt::xor)
                        .orElseThrow()
                        .wires()
                        .append(inputs.stream().reduce(UInt::add).orElseThrow().wires())
                        .append(inputs.stream()
                                .reduce(UInt::multiply)
                                .orElseThrow()
                                .wires()),
                Port.Format.NUMBER_LSB_FIRST);
        String[] names = parties.toArray(String[]::new);
        Job.Builder job = Job.builder()
                .protocol(protocol)
                .circuit(circuit.build())
                .parties(names)
                .output(OUTPUT, names);
        parties.forEach(party -> job.input(party, party));
        return new Scenario(name, job.build(), stored);
    }
}
