package io.garblekit.protocol.dualex;

import static io.garblekit.testing.DeclaredSteps.step;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Headers;
import io.garblekit.protocol.buckets.SpiedGarbling;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.psi.PsiReceiver;
import io.garblekit.psi.PsiRun;
import io.garblekit.psi.PsiSender;
import io.garblekit.psi.PsiSizes;
import io.garblekit.psi.SetIntersections;
import io.garblekit.psi.TwoPhasePsi;
import io.garblekit.security.Malicious;
import io.garblekit.security.WeaklyMalicious;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.OpenBaseOt;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Side;
import io.garblekit.testing.Wiretap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Two executions of the real protocol at its real parameters, between a victim and a cheater that a script can corrupt.
 * The cuts are fixed in advance, so that bad circuits land where the script wants them.
 */
final class Attack {
    static final int BITS = 16;
    static final int PAD_BITS = 4;
    static final int EXECUTIONS = 2;
    static final Step TERMS_OPENING = step("psi/terms");

    /** The two inputs ANDed bit by bit, then the XOR of the two pads. */
    static final Computation FUNCTION = function(-1);

    static final int CHEATERS_INPUT = 0xb6a5;

    /** With the victim's second bit set, a circuit that negates the cheater's gives another output. */
    static final int TRIGGERING = 0x7ffe;

    static final int HARMLESS = 0x7ffc;
    static final List<Integer> INPUTS = List.of(TRIGGERING, HARMLESS);

    private static final long SERIAL = Environment.firstSerialIn(Match.DOMAIN);
    private static final Security SECURITY = new DualEx().security();
    private static final CutSizes SIZES = SECURITY.sizes(EXECUTIONS);
    private static final Layout LAYOUT = Layout.of(FUNCTION, SECURITY, SetIntersections.synchronous());

    static final int BUCKET = SIZES.bucket();

    final Player cheater;
    final Player victim;

    /** As the cheater sees it. */
    final Batch.Selection selection;

    /** The cheater's circuits of the first execution, which the scripts attack. */
    final List<Copy> bucket;

    TwoPhasePsi<WeaklyMalicious> psi = SetIntersections.synchronous();
    Duration timeout = Network.DEFAULT_TIMEOUT;

    /** How many executions share their rounds. */
    int perCall = 1;

    Attack(int cheatersRole) {
        this(cheatersRole, 2);
    }

    Attack(int cheatersRole, int victimsSeed) {
        this.cheater = new Player(cheatersRole, 1);
        this.victim = new Player(1 - cheatersRole, victimsSeed);
        Batch batch = new Batch(LAYOUT, SIZES, Match.DOMAIN.child(FUNCTION.digest(), SERIAL), SERIAL, cheatersRole);
        this.selection = batch.select(Buffer.copyOf(cheater.cutSeed), Buffer.copyOf(victim.cutSeed));
        this.bucket = selection.bucket(0).own();
    }

    static Bits bits(int value) {
        return Bits.of(BITS, i -> value >>> i);
    }

    static Bits rightOutput(int victimsInput) {
        return bits(CHEATERS_INPUT & victimsInput);
    }

    Attack corrupt(List<Copy> copies, SpiedGarbling.Fault fault) {
        cheater.garbling.corrupt(copies, fault);
        return this;
    }

    Attack asynchronous() {
        psi = SetIntersections.asynchronous();
        return this;
    }

    void swapCommitments(Copy copy, int wire) {
        Headers.edit(cheater.tap, copy.index(), Headers.swapping(copy.shape(), wire));
    }

    /** In the first execution, sends the other label of one online wire of circuit j. */
    void sendOtherLabel(int j, int wire) {
        cheater.tap.edit(BundleSteps.LABELS, j, labels -> cheater.garbling.flipLabel(bucket.get(j), labels, wire));
    }

    /** Answers with the victim's own first message of this step. */
    void reflect(Step step) {
        CompletableFuture<Wiretap.Message> victims = new CompletableFuture<>();
        victim.tap.replace(step, 0, message -> {
            victims.complete(message);
            return List.of(message);
        });
        cheater.tap.replace(
                step,
                0,
                unused -> List.of(victims.orTimeout(30, TimeUnit.SECONDS).join()));
    }

    /** The victim's outcome: the function's first bits in each execution. */
    Outcome<List<Bits>> run(int victimsInput) {
        // The last round fails on both sides, and the cheater's honest code could hang up with its own opening unsent.
        Semaphore delivered = new Semaphore(0);
        victim.tap.afterReceiving(TERMS_OPENING, delivered::release);
        cheater.tap.afterReceiving(TERMS_OPENING, delivered::acquireUninterruptibly);
        Match match = new Match(cheater, victim);
        match.timeout = timeout;
        IntFunction<Player> players = role -> role == victim.role ? victim : cheater;
        return match.runSessions(role -> players.apply(role).protocol(), role -> {
                    try {
                        return players.apply(role).play(role == victim.role ? victimsInput : CHEATERS_INPUT);
                    } finally {
                        delivered.release(role == victim.role ? EXECUTIONS : 0);
                    }
                })
                .get(victim.role);
    }

    private static Computation function(int negatedRole) {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        List<Wires> inputs =
                List.of(builder.input("x", BITS + PAD_BITS, format), builder.input("y", BITS + PAD_BITS, format));
        IntFunction<Wires> chosen = role -> Wires.of(
                BITS,
                i -> role == negatedRole && i == 1
                        ? inputs.get(role).get(i).not()
                        : inputs.get(role).get(i));
        Wires pads = inputs.get(0).xor(inputs.get(1)).slice(BITS, PAD_BITS);
        builder.output("z", chosen.apply(0).and(chosen.apply(1)).append(pads), format);
        return new Computation(builder.build(), List.of(PAD_BITS, PAD_BITS), 0, List.of());
    }

    final class Player extends Side {
        final SpiedGarbling garbling;

        /** What it put into each PSI. */
        final List<byte[]> sets = new ArrayList<>();

        /** Its choices in each OT extension. */
        final List<Bits> choices = new ArrayList<>();

        /** The whole output of each execution, and then its own pad. */
        final List<Bits> results = new ArrayList<>();

        UnaryOperator<byte[]> changeSet = set -> set;

        UnaryOperator<Bits> changeChoices = bits -> bits;

        private final byte[] cutSeed;

        Player(int role, int seed) {
            super(role, seed);
            this.cutSeed = new Coins(99 + role).bytes(Cut.SEED_BYTES);
            CircuitKind other =
                    Layout.of(function(role), SECURITY, LAYOUT.psi()).garbledBy(role);
            this.garbling = new SpiedGarbling(toolkit, LAYOUT.shapes(), other);
        }

        /** They are sorted, since the two directions run on threads of their own. */
        @Override
        public List<String> messages() {
            return super.messages().stream().sorted().toList();
        }

        @Override
        protected HalfGates garbling() {
            return garbling;
        }

        private DualEx protocol() {
            return new DualEx().withOt(new SpiedOt(this)).withPsi(new SpiedPsi(psi, this));
        }

        private List<Bits> play(int input) {
            coins.force(cutSeed);
            preprocess(FUNCTION, EXECUTIONS, FixedInput.NONE);
            work.clear();
            while (results.size() < EXECUTIONS) {
                results.addAll(compute(FUNCTION, Collections.nCopies(perCall, bits(input))));
            }
            return results.stream().map(result -> result.slice(0, BITS)).toList();
        }
    }

    /** Notes the choices, and lets a cheater make others. */
    private record SpiedOt(Player side) implements OtExtension<Malicious> {
        @Override
        public String name() {
            return "kos";
        }

        @Override
        public OtSender sender(Channel channel, Toolkit toolkit, Domain domain) {
            return OtExtensions.kos(new OpenBaseOt()).sender(channel, toolkit, domain);
        }

        @Override
        public OtReceiver receiver(Channel channel, Toolkit toolkit, Domain domain) {
            OtReceiver honest = OtExtensions.kos(new OpenBaseOt()).receiver(channel, toolkit, domain);
            return new OtReceiver() {
                @Override
                public ReceiverBatch extend(Bits choices) {
                    side.choices.add(choices);
                    return honest.extend(side.changeChoices.apply(choices));
                }

                @Override
                public void close() {
                    honest.close();
                }
            };
        }
    }

    /** Notes the sets, and lets a cheater send with another. */
    private record SpiedPsi(TwoPhasePsi<WeaklyMalicious> honest, Player side) implements TwoPhasePsi<WeaklyMalicious> {
        @Override
        public PsiSender sender(PsiRun run, Buffer state, Buffer set, Arena arena) {
            side.sets.add(set.toArray());
            return honest.sender(run, state, arena.copyOf(side.changeSet.apply(set.toArray())), arena);
        }

        @Override
        public PsiReceiver receiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
            return honest.receiver(run, state, set, arena);
        }

        @Override
        public Buffer prepareSender(PsiRun run, SenderBatch ots, int firstOt, Channel channel, Arena arena) {
            return honest.prepareSender(run, ots, firstOt, channel, arena);
        }

        @Override
        public Buffer prepareReceiver(PsiRun run, ReceiverBatch ots, int firstOt, Channel channel, Arena arena) {
            return honest.prepareReceiver(run, ots, firstOt, channel, arena);
        }

        @Override
        public String name() {
            return honest.name();
        }

        @Override
        public boolean isAsynchronous() {
            return honest.isAsynchronous();
        }

        @Override
        public Bytes bytes(PsiSizes sizes) {
            return honest.bytes(sizes);
        }
    }
}
