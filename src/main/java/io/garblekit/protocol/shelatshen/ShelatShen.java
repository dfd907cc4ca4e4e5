package io.garblekit.protocol.shelatshen;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.cutandchoose.MajorityCut;
import io.garblekit.cutandchoose.ReedSolomonEncoding;
import io.garblekit.io.Keywords;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Key;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.protocol.spi.Session;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.Malicious;
import io.garblekit.security.StatisticalSecurity;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * The protocol of shelat and Shen (2013), secure against a malicious party. Each execution garbles over a hundred copies of
 * the circuit and streams them side by side, so it needs no offline phase, and memory does not grow with the gates.
 */
public final class ShelatShen implements ProtocolDescriptor {
    static final int MAX_CIRCUITS = 1024;

    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    private static final int MAX_EVALUATORS_BITS = 1 << 20;

    /** How the evaluator's input is spread over its OTs, against a garbler that spoils some of them. */
    public enum Encoding {
        /** A BCH code, which takes fewer OTs. */
        BCH,
        /** The paper's Reed–Solomon code. */
        REED_SOLOMON
    }

    private final int security;
    private final OptionalInt circuits;
    private final Encoding encoding;
    private final boolean savesBandwidth;
    private final OtExtension<Malicious> ot;

    /** The defaults are statistical security 40, and the fewest circuits. */
    @Internal
    public ShelatShen() {
        this(StatisticalSecurity.MIN, OptionalInt.empty(), Encoding.BCH, false, OtExtensions.kos());
    }

    private ShelatShen(
            int security, OptionalInt circuits, Encoding encoding, boolean savesBandwidth, OtExtension<Malicious> ot) {
        this.security = security;
        this.circuits = circuits;
        this.encoding = encoding;
        this.savesBandwidth = savesBandwidth;
        this.ot = ot;
        ot.requireSecurity(security);
        if (circuits.isPresent() && cut().log2Chance(probingChance()) > -security) {
            throw new InvalidInputException("security " + security + " needs at least "
                    + MajorityCut.fewest(security, probingChance()).circuits() + " circuits, not "
                    + circuits.getAsInt());
        }
    }

    /** Returns this protocol with a statistical security of 40 to 80 bits. A cheater succeeds with probability at most 2^-bits. */
    public ShelatShen withSecurity(int bits) {
        return new ShelatShen(StatisticalSecurity.require(bits), circuits, encoding, savesBandwidth, ot);
    }

    /** More circuits than the security needs, such as the paper's 256. */
    public ShelatShen withCircuits(int count) {
        InvalidInputException.unless(
                count >= 1 && count <= MAX_CIRCUITS, "circuits must be from 1 to " + MAX_CIRCUITS + ", not " + count);
        return new ShelatShen(security, OptionalInt.of(count), encoding, savesBandwidth, ot);
    }

    public ShelatShen withEncoding(Encoding value) {
        return new ShelatShen(security, circuits, value, savesBandwidth, ot);
    }

    /** Sends the digests of all circuits and the tables of the evaluated ones only: about 40% of the tables, for more work. */
    public ShelatShen withBandwidthSaving(boolean saves) {
        return new ShelatShen(security, circuits, encoding, saves, ot);
    }

    /** Sets the OT extension. Only a maliciously secure one compiles here. */
    public ShelatShen withOt(OtExtension<Malicious> extension) {
        return new ShelatShen(security, circuits, encoding, savesBandwidth, extension);
    }

    @Override
    public String name() {
        return "shelat-shen";
    }

    @Override
    public OutputMode outputMode() {
        return OutputMode.A_PART_FOR_EACH_ROLE;
    }

    @Override
    public List<Key> keys() {
        return List.of(
                Key.choice("encoding", Keywords.allOf(Encoding.class), this::withEncoding),
                Key.choice("save-bandwidth", Keywords.BOOLEANS, this::withBandwidthSaving),
                Key.integer("security", this::withSecurity),
                Key.integer("circuits", this::withCircuits));
    }

    @Override
    public ProtocolDescriptor withOtProvider(String name, Supplier<OtExtension<Malicious>> provider) {
        return withOt(provider.get());
    }

    @Override
    public boolean preprocesses() {
        return false;
    }

    @Override
    public OptionalInt statisticalSecurity() {
        return OptionalInt.of(security);
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of(
                "security", Integer.toString(security),
                "circuits", circuits.isPresent() ? Integer.toString(circuits.getAsInt()) : "auto",
                "encoding", Keywords.of(encoding),
                "save-bandwidth", Boolean.toString(savesBandwidth),
                "ot", ot.name());
    }

    @Override
    public Plan plan(Computation computation, int executions, int threads) {
        return new Costs(layout(computation)).plan(executions, threads, probingChance());
    }

    @Override
    public Session open(Environment environment) {
        Domain domain = environment.domain().child("shelat-shen OT");
        Channel channel = environment.channel();
        Role role = environment.role() == GARBLER
                ? new Garbler(ot.sender(channel, environment.toolkit(), domain))
                : new Evaluator(ot.receiver(channel, environment.toolkit(), domain));
        return new ShelatShenSession(environment, this::layout, role);
    }

    Layout layout(Computation computation) {
        int inputBits = computation.inputBits(EVALUATOR);
        InvalidInputException.unless(
                inputBits <= MAX_EVALUATORS_BITS,
                "shelat-shen takes at most " + MAX_EVALUATORS_BITS + " bits from the evaluator, not " + inputBits
                        + "; let the party with the wider input garble");
        int distance = StatisticalSecurity.probeDistance(security);
        return new Layout(
                computation,
                cut(),
                encoding == Encoding.BCH
                        ? new BchEncoding(inputBits, distance)
                        : new ReedSolomonEncoding(inputBits, distance),
                savesBandwidth);
    }

    private MajorityCut cut() {
        return circuits.isPresent()
                ? MajorityCut.of(circuits.getAsInt())
                : MajorityCut.fewest(security, probingChance());
    }

    private double probingChance() {
        return Math.scalb(1.0, 1 - StatisticalSecurity.probeDistance(security));
    }
}
