package io.garblekit.protocol.threeparty;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.Wires;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Side;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two executions, one after the other, between three sides that a script can corrupt. */
final class Attack {
    /** Every way in which the circuits can travel. */
    enum Mode {
        STREAMED(new ThreeParty()),
        UNHASHED(new ThreeParty().withHashing(false)),
        NAOR(new ThreeParty().withCommitments(ThreeParty.Commitments.NAOR)),
        PRECOMPUTED(new ThreeParty().withPrecomputation(true));

        @SuppressWarnings("ImmutableEnumChecker") // It is immutable.
        final ThreeParty protocol;

        Mode(ThreeParty protocol) {
            this.protocol = protocol;
        }
    }

    static final int BITS = 16;
    static final int EVALUATOR = ThreeParty.EVALUATOR;

    /** Each role learns the AND of its own input and the next role's. */
    static final Computation FUNCTION = function();

    static final List<Integer> INPUTS = List.of(0xb6a5, 0x7ffe, 0xd3c7);

    final Match match = new Match();

    final List<Integer> inputs = new ArrayList<>(INPUTS);

    /** The offset of each circuit. */
    final List<byte[]> deltas = new ArrayList<>();

    /** What the evaluator's kernel has worked on. */
    final List<byte[]> evaluated = new ArrayList<>();

    /** The latest circuit's soft-decoding bytes, unmasked. */
    List<Byte> decoding = List.of();

    int executions = 2;

    private final Mode mode;

    Attack(Mode mode) {
        this.mode = mode;
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    Wiretap tap(int from, int to) {
        return match.tap(from, to);
    }

    List<Outcome<List<Bits>>> run() {
        IntStream.range(0, 3)
                .forEach(role -> match.side(role).afterKernelCall = (call, arguments) -> note(role, call, arguments));
        return match.runSessions(role -> mode.protocol, this::play);
    }

    void assertCorrect(List<Outcome<List<Bits>>> outcomes, int role) {
        assertThat(outcomes.get(role).get())
                .hasSize(executions)
                .containsOnly(bits(inputs.get(role) & inputs.get((role + 1) % 3)));
    }

    void assertAllCorrect() {
        List<Outcome<List<Bits>>> outcomes = run();
        IntStream.range(0, 3).forEach(role -> assertCorrect(outcomes, role));
    }

    byte[] tagSeedOf(int garbler) {
        return tap(garbler, EVALUATOR).transcript().stream()
                .filter(message -> message.is(Steps.TAG_KEY))
                .findFirst()
                .orElseThrow()
                .bytes();
    }

    byte[] tagKeyOf(int garbler, int length) {
        Toolkit toolkit = Toolkit.create();
        try (Arena arena = toolkit.arena()) {
            return toolkit.prg(Match.DOMAIN.child("tag key", garbler), Buffer.copyOf(tagSeedOf(garbler)), arena)
                    .take(0, length, arena)
                    .toArray();
        }
    }

    View evaluatorsView() {
        View view = new View(tap(EVALUATOR, 0));
        tap(EVALUATOR, 1).transcript().forEach(message -> view.add(message.bytes()));
        evaluated.forEach(view::add);
        return view;
    }

    private List<Bits> play(int role) {
        Side side = match.side(role);
        if (mode == Mode.PRECOMPUTED) {
            // The lower byte of each input is fixed.
            side.preprocess(FUNCTION, executions, new FixedInput(bits(0xff), bits(inputs.get(role) & 0xff)));
        }
        return Stream.generate(() ->
                        side.compute(FUNCTION, List.of(bits(inputs.get(role)))).get(0))
                .limit(executions)
                .toList();
    }

    private void note(int role, String call, Object[] arguments) {
        if (role == 0 && call.equals("garble")) {
            deltas.add(((Buffer) arguments[2])
                    .item(Segment.TRUE_SLOT, Buffer.BLOCK)
                    .toArray());
            int firstOfEvaluator = FUNCTION.circuit().compiled().firstOutputSlot() + 2 * BITS;
            Buffer zeros = ((Buffer) arguments[2]).slice(firstOfEvaluator * Buffer.BLOCK, BITS * Buffer.BLOCK);
            Buffer colours = WireLabels.coloursOf(zeros).writeTo(Buffer.allocate(2));
            decoding = List.of(colours.getByte(0), colours.getByte(1));
        } else if (role == EVALUATOR && call.equals("evaluate")) {
            evaluated.add(((Buffer) arguments[2]).toArray());
            evaluated.add(((Buffer) arguments[5]).toArray());
        } else if (role == EVALUATOR
                && call.equals("sha256")
                && ((Buffer) arguments[4]).size() == 2 * BITS * Hash.BYTES) {
            // One garbler's openings, as they are verified.
            evaluated.add(((Buffer) arguments[3]).toArray());
        }
    }

    private static Computation function() {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        List<Wires> given = IntStream.range(0, 3)
                .mapToObj(role -> builder.input("x" + role, BITS, format))
                .toList();
        Wires output = Wires.of(
                3 * BITS,
                i -> given.get(i / BITS)
                        .get(i % BITS)
                        .and(given.get((i / BITS + 1) % 3).get(i % BITS)));
        return new Computation(
                builder.output("z", output, format).build(), List.of(0, 0, 0), 0, List.of(BITS, BITS, BITS));
    }
}
