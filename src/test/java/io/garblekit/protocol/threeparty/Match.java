package io.garblekit.protocol.threeparty;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.backend.Backend;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.Wires;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Challenges;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.FixedInput;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.Workers;
import io.garblekit.protocol.buckets.View;
import io.garblekit.store.MemoryStore;
import io.garblekit.testing.Coins;
import io.garblekit.testing.KernelSpy;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Rigs;
import io.garblekit.testing.Trio;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two executions, one after the other, between three sides that a script can corrupt. */
final class Match {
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

    final Trio trio = new Trio();
    final List<Coins> coins = List.of(new Coins(1), new Coins(2), new Coins(3));
    final List<Integer> inputs = new ArrayList<>(INPUTS);
    final List<Domain> domains = new ArrayList<>(Collections.nCopies(3, Domain.of("match")));

    /** The offset of each circuit. */
    final List<byte[]> deltas = new ArrayList<>();

    /** What the evaluator's kernel has worked on. */
    final List<byte[]> evaluated = new ArrayList<>();

    /** The latest circuit's soft-decoding bytes, unmasked. */
    List<Byte> decoding = List.of();

    int executions = 2;

    private final Mode mode;

    Match(Mode mode) {
        this.mode = mode;
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    Wiretap tap(int from, int to) {
        return trio.tap(from, to);
    }

    List<Outcome<List<Bits>>> run() {
        return trio.run(this::play);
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

    View evaluatorsView() {
        View view = new View(tap(EVALUATOR, 0));
        tap(EVALUATOR, 1).transcript().forEach(message -> view.add(message.bytes()));
        evaluated.forEach(view::add);
        return view;
    }

    private List<Bits> play(int role, Network network) {
        SortedMap<Integer, Channel> channels = new TreeMap<>();
        IntStream.range(0, 3)
                .filter(other -> other != role)
                .forEach(other -> channels.put(other, network.connect(Trio.NAMES.get(role), Trio.NAMES.get(other))));
        Toolkit toolkit = new Toolkit(
                KernelSpy.of(Backend.AUTO.kernel(), (method, arguments) -> note(role, method.getName(), arguments)),
                new BufferPool(),
                coins.get(role));
        try (RecordStore store = new MemoryStore();
                Workers workers = Rigs.workers(channels.get(channels.lastKey()), 1);
                Session session = mode.protocol.open(new Environment(
                        role,
                        channels,
                        domains.get(role),
                        toolkit,
                        new HalfGates(toolkit),
                        store,
                        workers,
                        Challenges.UNCOUNTED))) {
            Bits input = bits(inputs.get(role));
            if (mode == Mode.PRECOMPUTED) {
                // The lower byte of each input is fixed.
                session.preprocess(
                        FUNCTION, executions, new FixedInput(bits(0xff), bits(inputs.get(role) & 0xff)), () -> {});
            }
            return Stream.generate(() ->
                            session.compute(FUNCTION, List.of(input), () -> {}).get(0))
                    .limit(executions)
                    .toList();
        } finally {
            channels.values().forEach(Channel::close);
        }
    }

    private void note(int role, String call, Object[] arguments) {
        if (role == 0 && call.equals("garble")) {
            deltas.add(((Buffer) arguments[1])
                    .item(Segment.TRUE_SLOT, Buffer.BLOCK)
                    .toArray());
            int firstOfEvaluator = FUNCTION.circuit().compiled().firstOutputSlot() + 2 * BITS;
            Buffer zeros = ((Buffer) arguments[1]).slice(firstOfEvaluator * Buffer.BLOCK, BITS * Buffer.BLOCK);
            Buffer colours = WireLabels.coloursOf(zeros).writeTo(Buffer.allocate(2));
            decoding = List.of(colours.getByte(0), colours.getByte(1));
        } else if (role == EVALUATOR && call.equals("evaluate")) {
            evaluated.add(((Buffer) arguments[1]).toArray());
            evaluated.add(((Buffer) arguments[4]).toArray());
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
