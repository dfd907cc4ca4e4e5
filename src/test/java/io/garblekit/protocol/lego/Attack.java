package io.garblekit.protocol.lego;

import io.garblekit.channel.Step;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.Schedule;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.OpenBaseOt;
import io.garblekit.testing.Side;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * The real protocol at its real parameters, between sides that a script can corrupt. The evaluator's cut and buckets are
 * fixed in advance, so that bad components land where the script wants them. Three executions run, and each one's
 * hidden output feeds the next.
 */
final class Attack {
    static final int BITS = 16;
    static final int X = 0xb6a5;

    /** Gate i takes bit i of both inputs, so gate 2 gets two ones from this. */
    static final int TRIGGERING = 0x7ffe;

    static final int HARMLESS = 0x7ff8;
    static final List<Integer> INPUTS = List.of(TRIGGERING, HARMLESS);
    static final int GATE = 2;

    /** (x AND y) XOR the hidden input, once revealed and once hidden. */
    static final Computation FUNCTION = function();

    static final Stock AMOUNT = Trays.times(Trays.of(FUNCTION), 3);
    static final SlabSizes SIZES = new Lego().settings().slabsFor(AMOUNT, 1, 0).each();
    static final Buckets BUCKETS = SIZES.buckets();

    private static final byte[] CUT_SEED = new Coins(98).bytes(Selection.SEED_BYTES);
    private static final byte[] BUCKET_SEED = new Coins(99).bytes(Selection.SEED_BYTES);

    static final Slab.Cut CUT = fixedCut();

    final Player garbler = new Player(Lego.GARBLER, 1);
    final Player evaluator = new Player(Lego.EVALUATOR, 2);
    Lego protocol = new Lego().withOt(OtExtensions.kos(new OpenBaseOt()));

    /** The garbler's Δ, once it is set up. */
    byte[] delta;

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    /** The garbler's input changes from step to step, so that no two steps cancel. */
    static List<Bits> rightOutputs(int y) {
        return List.of(bits(X & y), bits((X & y) ^ (X >>> 1 & y)), bits((X & y) ^ (X >>> 1 & y) ^ (X >>> 2 & y)));
    }

    static int gateOf(int execution, int gate, int j) {
        return CUT.gates().survivor((execution * Trays.GATES + gate) * BUCKETS.gates() + j);
    }

    static int authenticatorOf(int execution, int gate, int a) {
        return CUT.authenticators().survivor((execution * Trays.GATES + gate) * BUCKETS.authenticators() + a);
    }

    static int inputGateOf(int execution, int wire, int j) {
        return CUT.gates()
                .survivor(SIZES.andGates() * BUCKETS.gates() + unit(execution, wire) * BUCKETS.inputGates() + j);
    }

    static int inputAuthenticatorOf(int execution, int wire, int a) {
        return CUT.authenticators()
                .survivor(SIZES.andGates() * BUCKETS.authenticators()
                        + unit(execution, wire) * BUCKETS.inputAuthenticators()
                        + a);
    }

    /** Its outputs are swapped. */
    void makeNand(int gate) {
        change(Steps.GATES, gate, 2, () -> delta);
    }

    /** One of T_G, T_E and the shift is garbage. */
    void spoilGate(int gate, int part) {
        change(Steps.GATES, gate, part, () -> new Coins(gate).bytes(Buffer.BLOCK));
    }

    /** In an input bucket, it reads every key as its opposite. */
    void misleadInputGate(int gate) {
        change(Steps.GATES, gate, 1, () -> delta);
    }

    void spoilAuthenticator(int authenticator, int colour) {
        change(Steps.AUTHENTICATORS, authenticator, colour, () -> new Coins(authenticator).bytes(Buffer.BLOCK));
    }

    static void xor(byte[] bytes, int at, byte[] change) {
        for (int i = 0; i < change.length; i++) {
            bytes[at + i] ^= change[i];
        }
    }

    static void xor(Buffer bytes, byte[] change) {
        byte[] start = bytes.slice(0, change.length).toArray();
        xor(start, 0, change);
        bytes.put(0, start);
    }

    Both<List<Bits>, List<Bits>> run(int y) {
        return Both.of(new Match(garbler, evaluator)
                .runSessions(
                        role -> protocol,
                        role -> role == Lego.GARBLER ? garbler.play(step -> X >>> step) : evaluator.play(step -> y)));
    }

    private void change(Step step, int component, int part, Supplier<byte[]> difference) {
        int parts = step.equals(Steps.GATES) ? Components.SENT_GATE_BLOCKS : Components.SENT_AUTHENTICATOR_BLOCKS;
        garbler.tap.edit(
                step,
                component / Slab.PER_TASK,
                bytes -> xor(
                        bytes,
                        part * (bytes.length / parts) + component % Slab.PER_TASK * Buffer.BLOCK,
                        difference.get()));
    }

    private static int unit(int execution, int wire) {
        return execution * (int) Trays.of(FUNCTION).inputs() + wire;
    }

    private static Slab.Cut fixedCut() {
        Toolkit toolkit = Toolkit.create();
        Slab.Cut cut = Slab.cut(SIZES, Match.DOMAIN.child("slab", 0), Buffer.copyOf(CUT_SEED), toolkit)
                .orElseThrow();
        cut.shuffle(Match.DOMAIN.child("slab", 0), Buffer.copyOf(BUCKET_SEED), toolkit);
        return cut;
    }

    private static Computation function() {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        Wires z = builder.input("x", BITS, format)
                .and(builder.input("y", BITS, format))
                .xor(builder.input("state", BITS, format));
        return new Computation(builder.output("z", z.append(z), format).build(), List.of(0, 0), BITS, List.of());
    }

    final class Player extends Side {
        /** After each step, whether its hidden wires carry Δ. */
        final List<Boolean> knowsDelta = new ArrayList<>();

        Consumer<PartyState> afterSetUp = party -> {};

        Consumer<Buffer> changeHidden = wires -> {};

        Player(int role, int seed) {
            super(role, seed);
        }

        private List<Bits> play(IntUnaryOperator inputOf) {
            PartyState party = ((LegoSession) session).party();
            if (role == Lego.GARBLER) {
                delta = party.delta().slice(0, Buffer.BLOCK).toArray();
            } else {
                coins.force(CUT_SEED);
                coins.force(BUCKET_SEED);
            }
            afterSetUp.accept(party);
            session.stockKeeper().orElseThrow().generation(AMOUNT).work().run();
            preprocess(FUNCTION, 3, FixedInput.NONE);
            work.clear();
            return steps(party, inputOf);
        }

        private List<Bits> steps(PartyState party, IntUnaryOperator inputOf) {
            List<Bits> outputs = new ArrayList<>();
            Buffer state = Buffer.allocate(BITS * session.hiddenWireBytes());
            for (int step = 0; step < 3; step++) {
                Buffer next = Buffer.allocate(state.size());
                outputs.addAll(session.schedule(FUNCTION, 1)
                        .run(List.of(bits(inputOf.applyAsInt(step))), new Schedule.HiddenWires(state, next)));
                state = next;
                changeHidden.accept(state);
                if (role == Lego.EVALUATOR) {
                    knowsDelta.add(Arrays.equals(
                            state.slice(party.code().itemBytes() + Buffer.BLOCK, Buffer.BLOCK)
                                    .toArray(),
                            delta));
                }
            }
            return outputs;
        }
    }
}
