package io.garblekit.protocol.shelatshen;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.ot.OtExtensions;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Workers;
import io.garblekit.store.MemoryStore;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.KernelSpy;
import io.garblekit.testing.OpenBaseOt;
import io.garblekit.testing.Rigs;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.List;

/**
 * One execution at the real parameters, between sides that a script can corrupt. The evaluator's cut is fixed in advance, so
 * that bad circuits land where the script wants them.
 */
final class Duel {
    static final int BITS = 16;

    /** The garbler learns the lower half of x AND y, and the evaluator the upper half. */
    static final Computation FUNCTION = bitwiseAnd(false);

    /** The same gates with x's second bit negated: it differs exactly if y's second bit is set. */
    static final Computation OTHER_FUNCTION = bitwiseAnd(true);

    static final int X = 0xb6a5;
    static final int TRIGGERING_Y = 0x7fff;
    static final int HARMLESS_Y = 0x7ffc;

    private static final Domain DOMAIN = Domain.of("duel");

    final ShelatShen protocol;
    final Design design;
    final EvaluationSet cut;
    final Side garbler;
    final Side evaluator;

    private final byte[] cutSeed;

    Duel(boolean savesBandwidth) {
        this(savesBandwidth, 2);
    }

    Duel(boolean savesBandwidth, int evaluatorsSeed) {
        this.protocol = new ShelatShen().withBandwidthSaving(savesBandwidth).withOt(OtExtensions.kos(new OpenBaseOt()));
        this.design = protocol.design(FUNCTION);
        this.cutSeed = new Coins(-evaluatorsSeed).bytes(Cut.SEED_BYTES);
        this.cut = new EvaluationSet(
                design.cut().draw(DOMAIN.child(FUNCTION.digest(), 0).child("cut"), Buffer.copyOf(cutSeed)));
        this.garbler = new Side(ShelatShen.GARBLER, 1);
        this.evaluator = new Side(ShelatShen.EVALUATOR, evaluatorsSeed);
    }

    int checked() {
        return cut.checked().get(7);
    }

    int evaluated() {
        return cut.evaluated().get(7);
    }

    Duel corrupt(List<Integer> circuits, CrookedGarbling.Fault fault) {
        circuits.forEach(circuit -> garbler.garbling.faults.put(circuit, fault));
        return this;
    }

    Both<Bits, Bits> run(int y) {
        return Both.overChannel(channel -> garbler.play(channel, X), channel -> evaluator.play(channel, y));
    }

    static void assertCorrect(Both<Bits, Bits> run, int y) {
        assertThat(run.first().get().append(run.second().get())).isEqualTo(bits(X & y));
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    private static Computation bitwiseAnd(boolean negateOne) {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", BITS, format);
        Wires y = builder.input("y", BITS, format);
        Wires z = Wires.of(BITS, i -> (negateOne && i == 1 ? x.get(i).not() : x.get(i)).and(y.get(i)));
        return new Computation(builder.output("z", z, format).build(), List.of(0, 0), 0, List.of(BITS / 2, BITS / 2));
    }

    final class Side {
        final Wiretap tap = new Wiretap();
        final CrookedGarbling garbling;
        final Coins coins;

        /** Every kernel call, with the sizes of its buffers. */
        final List<String> work = new ArrayList<>();

        private final int role;
        private final Toolkit toolkit;

        Side(int role, int seed) {
            this.role = role;
            this.coins = new Coins(seed);
            this.toolkit = new Toolkit(KernelSpy.listingInto(work), new BufferPool(), coins);
            this.garbling = new CrookedGarbling(toolkit, design.circuits());
        }

        List<String> messages() {
            return tap.transcript().stream().map(Wiretap.Message::outline).toList();
        }

        byte[] sent(Step step, int occurrence) {
            return tap.transcript().stream()
                    .filter(message -> message.sent() && message.is(step))
                    .toList()
                    .get(occurrence)
                    .bytes();
        }

        private Bits play(Channel plain, int input) {
            Channel channel = tap.on(plain);
            try (RecordStore store = new MemoryStore();
                    Workers workers = Rigs.workers(channel, 1);
                    Session session =
                            protocol.open(Rigs.environment(role, channel, DOMAIN, toolkit, garbling, store, workers))) {
                if (role == ShelatShen.EVALUATOR) {
                    coins.force(cutSeed);
                }
                return session.compute(FUNCTION, List.of(bits(input)), () -> {}).get(0);
            }
        }
    }
}
