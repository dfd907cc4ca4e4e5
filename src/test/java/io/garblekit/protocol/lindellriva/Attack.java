package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Network;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Headers;
import io.garblekit.protocol.buckets.SpiedGarbling;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Side;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Two executions of the real protocol at its real parameters, between sides that a script can corrupt. The evaluator's cut
 * is fixed in advance, so that bad circuits land where the script wants them.
 */
final class Attack {
    static final long SERIAL = Environment.firstSerialIn(Match.DOMAIN);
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

    final Layout layout = Layout.of(FUNCTION, SECURITY, Toolkit.create());
    final Batch batch =
            new Batch(layout, SECURITY.sizes(EXECUTIONS), Match.DOMAIN.child(FUNCTION.digest(), SERIAL), SERIAL);
    final Batch.Selection selection = batch.select(Buffer.copyOf(CUT_SEED));
    /** The first execution's, which the scripts attack. */
    final Bucket bucket = selection.bucket(0);

    final Player garbler = new Player(LindellRiva.GARBLER, 1);
    final Player evaluator;
    Duration timeout = Network.DEFAULT_TIMEOUT;

    Attack() {
        this(2);
    }

    Attack(int evaluatorsSeed) {
        this.evaluator = new Player(LindellRiva.EVALUATOR, evaluatorsSeed);
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    Attack corrupt(List<Copy> copies, SpiedGarbling.Fault fault) {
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

    /** Returns the garbler's outcome, and the evaluator's output in each execution. */
    Both<List<Bits>, List<Bits>> run(int y) {
        Match match = new Match(garbler, evaluator);
        match.timeout = timeout;
        return Both.of(match.runSessions(
                role -> new LindellRiva(), role -> role == LindellRiva.GARBLER ? garbler.play(X) : evaluator.play(y)));
    }

    private static Computation bitwiseAnd(boolean negateOne) {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", BITS, format);
        Wires y = builder.input("y", BITS, format);
        builder.output(
                "z", Wires.of(BITS, i -> (negateOne && i == 1 ? x.get(i).not() : x.get(i)).and(y.get(i))), format);
        return Jobs.computation(builder.build());
    }

    final class Player extends Side {
        final SpiedGarbling garbling;
        Runnable beforeOnline = () -> {};

        Player(int role, int seed) {
            super(role, seed);
            this.garbling = new SpiedGarbling(
                    toolkit,
                    List.of(layout.main(), layout.recovery()),
                    Layout.of(OTHER_FUNCTION, SECURITY, toolkit).main());
        }

        @Override
        protected HalfGates garbling() {
            return garbling;
        }

        private List<Bits> play(int input) {
            if (role == LindellRiva.EVALUATOR) {
                coins.force(CUT_SEED);
            }
            preprocess(FUNCTION, EXECUTIONS, FixedInput.NONE);
            beforeOnline.run();
            return Stream.generate(() -> compute(FUNCTION, List.of(bits(input))).get(0))
                    .limit(EXECUTIONS)
                    .toList();
        }
    }
}
