package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Workers;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Headers;
import io.garblekit.protocol.buckets.SpiedGarbling;
import io.garblekit.store.MemoryStore;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.KernelSpy;
import io.garblekit.testing.Rigs;
import io.garblekit.testing.Wiretap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Two executions of the real protocol at its real parameters, between sides that a script can corrupt. The evaluator's cut
 * is fixed in advance, so that bad circuits land where the script wants them.
 */
final class Duel {
    static final Domain DOMAIN = Domain.of("duel");
    static final long SERIAL = Environment.firstSerialIn(DOMAIN);
    static final int BITS = 16;
    static final int EXECUTIONS = 2;
    /** x AND y, bit by bit. */
    static final Computation FUNCTION = bitwiseAnd(false);
    /** The same gates with x's second bit negated: it differs exactly if y's second bit is set. */
    static final Computation OTHER_FUNCTION = bitwiseAnd(true);

    static final int X = 0xb6a5;
    static final int TRIGGERING_Y = 0x7ffe;
    static final int HARMLESS_Y = 0x7ffc;

    private static final Security SECURITY = new LindellRiva().security();
    private static final byte[] CUT_SEED = new Coins(99).bytes(Cut.SEED_BYTES);

    final Design design = Design.of(FUNCTION, SECURITY, Toolkit.create());
    final Batch batch = new Batch(design, SECURITY.sizes(EXECUTIONS), DOMAIN.child(FUNCTION.digest(), SERIAL), SERIAL);
    final Batch.Selection selection = batch.select(Buffer.copyOf(CUT_SEED));
    /** The first execution's, which the scripts attack. */
    final Bucket bucket = selection.bucket(0);

    final Side garbler = new Side(LindellRiva.GARBLER, 1);
    final Side evaluator;
    Duration timeout = Network.DEFAULT_TIMEOUT;

    Duel() {
        this(2);
    }

    Duel(int evaluatorsSeed) {
        this.evaluator = new Side(LindellRiva.EVALUATOR, evaluatorsSeed);
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    Duel corrupt(List<Copy> copies, SpiedGarbling.Fault fault) {
        garbler.garbling.corrupt(copies, fault);
        return this;
    }

    /** Which of the garbler's table messages, and which of its headers, belongs to this circuit. */
    int occurrenceOf(Copy copy) {
        return copy.index()
                + (copy.shape().hasTokens() ? 0 : batch.sizes().main().circuits());
    }

    void editHeader(Copy copy, Consumer<Buffer> change) {
        Headers.edit(garbler.tap, occurrenceOf(copy), change);
    }

    /** In the first execution, sends the other label of one wire to one link of the chain. */
    void sendOtherLabel(int link, int wire) {
        garbler.tap.edit(
                BundleSteps.LABELS,
                link,
                labels -> garbler.garbling.flipLabel(bucket.chain().get(link), labels, wire));
    }

    /** The garbler's outcome, and the evaluator's output in each execution. */
    Both<List<Bits>, List<Bits>> run(int y) {
        return Both.overChannel(timeout, channel -> garbler.play(channel, X), channel -> evaluator.play(channel, y));
    }

    private static Computation bitwiseAnd(boolean negateOne) {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", BITS, format);
        Wires y = builder.input("y", BITS, format);
        builder.output(
                "z", Wires.of(BITS, i -> (negateOne && i == 1 ? x.get(i).not() : x.get(i)).and(y.get(i))), format);
        return Rigs.computation(builder.build());
    }

    final class Side {
        final Wiretap tap = new Wiretap();
        final Coins coins;
        final SpiedGarbling garbling;
        /** Every kernel call, with the sizes of its buffers. */
        final List<String> work = new ArrayList<>();

        Runnable beforeOnline = () -> {};

        private final int role;
        private final Toolkit toolkit;

        Side(int role, int seed) {
            this.role = role;
            this.coins = new Coins(seed);
            this.toolkit = new Toolkit(KernelSpy.listingInto(work), new BufferPool(), coins);
            this.garbling = new SpiedGarbling(
                    toolkit,
                    List.of(design.main(), design.recovery()),
                    Design.of(OTHER_FUNCTION, SECURITY, toolkit).main());
        }

        List<String> messages() {
            return tap.transcript().stream().map(Wiretap.Message::outline).toList();
        }

        private List<Bits> play(Channel plain, int input) {
            Channel channel = tap.on(plain);
            try (RecordStore store = new MemoryStore();
                    Workers workers = Rigs.workers(channel, 1);
                    Session session = new LindellRiva()
                            .open(Rigs.environment(role, channel, DOMAIN, toolkit, garbling, store, workers))) {
                if (role == LindellRiva.EVALUATOR) {
                    coins.force(CUT_SEED);
                }
                session.preprocess(FUNCTION, EXECUTIONS, () -> {});
                beforeOnline.run();
                return IntStream.range(0, EXECUTIONS)
                        .mapToObj(unused -> session.compute(FUNCTION, List.of(bits(input)), () -> {})
                                .get(0))
                        .toList();
            }
        }
    }
}
