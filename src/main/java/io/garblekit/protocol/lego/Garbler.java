package io.garblekit.protocol.lego;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.commitment.XorCommitter;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.DeltaOt;
import io.garblekit.ot.OtReceiver;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.security.CheatingException;
import java.util.Optional;
import java.util.function.IntFunction;

/** A in Setup and Generate (Figure 1). */
record Garbler(PartyState party, XorCommitter committer, OtReceiver baseOts, LegoSettings settings) implements Role {
    static Garbler setUp(Environment environment, LegoSettings settings) {
        Channel channel = environment.channel();
        Toolkit toolkit = environment.toolkit();
        Domain domain = environment.domain().child("lego commitments");
        XorCode code = new XorCode(settings.security());
        Optional<StoredSetup> stored = StoredSetup.find(environment.store(), toolkit, code.itemBytes());
        XorCommitter committer = stored.isPresent()
                ? XorCommitments.resumeCommitter(
                        channel, toolkit, domain, code, stored.get().seeds())
                : XorCommitments.committer(channel, toolkit, domain, code, settings.ot());
        PartyState party = new PartyState(environment, committer);
        Resources.runOrUndo(() -> party.adoptOrChooseDelta(stored, () -> chooseDelta(party, committer)), party::close);
        Domain otDomain = environment.domain().child("lego OT");
        OtReceiver baseOts =
                Resources.getOrUndo(() -> settings.ot().receiver(channel, toolkit, otDomain), party::close);
        return new Garbler(party, committer, baseOts, settings);
    }

    @Override
    public void generate(SlabSizes sizes, Margin margin) {
        try (Slab slab = new Slab(party, sizes)) {
            // Step 2: A and B run the Δ-OTs, from which A gets the strings r⁰.
            Buffer strings = new DeltaOt(party.channel(), party.toolkit(), settings.extractionSecurity())
                    .send(baseOts, slab.otDomain(), delta(), sizes.transfers(), slab.arena());

            // Steps 3 and 4, with the commitments first, since their random values serve as the wires' keys.
            party.commit(slab.items);
            committer.choose(slab.range(sizes.firstTransfer(), sizes.transfers()), strings);
            sendComponents(slab);

            // Steps 5 to 7: A proves the lowest bits of the strings, of the blinders and of Δ.
            slab.revealLowestBits();

            // Steps 8 to 10: A opens the components that B checks, and shows that it committed to the OTs' Δ.
            margin.awaitCut();
            Slab.Cut cut = slab.cut(receiveSeed(Steps.CUT, slab))
                    .orElseThrow(() -> new CheatingException("the evaluator's cut leaves too few gates"));
            slab.openChecked(cut, verifyCheckedOts(slab, strings), (areGates, components, values, arena) -> {});

            // Steps 11 and 12: B deals the rest into buckets, and A opens their solderings.
            slab.shuffle(cut, receiveSeed(Steps.BUCKETS, slab));
            new Soldering(party, slab, cut, null).run();
        }
    }

    @Override
    public void confirmAccepted() {
        party.channel().receive(Steps.ACCEPTED, delta().slice(0, 0));
    }

    @Override
    public Execution begin(Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs) {
        return new GarblerExecution(party, computation, ends, input, hiddenInputs);
    }

    @Override
    public int hiddenWireBytes() {
        return party.code().itemBytes();
    }

    @Override
    public void close() {
        baseOts.close();
        party.close();
    }

    private static void chooseDelta(PartyState party, XorCommitter committer) {
        try (Arena arena = party.toolkit().arena()) {
            Buffer delta = arena.blocks(1).randomize(party.toolkit().random());
            delta.putByte(0, delta.getByte(0) | 1);
            committer.choose(party.delta(), delta);
        }
    }

    /** The wires' keys of 0 are the random values that the commitments came with. */
    private void sendComponents(Slab slab) {
        SlabSizes sizes = slab.sizes;
        Components components = new Components(party.toolkit());
        slab.inTasks("garbling gates", sizes.gates(), (first, count, stream, arena) -> {
            Buffer wires = slab.range(3 * first, 3 * count);
            int blocks = party.code().itemBlocks();
            IntFunction<Buffer> keysOf = wire -> components.field(wires, wire * blocks, 3 * blocks, arena);
            stream.send(
                    Steps.GATES,
                    components.garble(
                            slab.keys(first, count, arena),
                            keysOf.apply(0),
                            keysOf.apply(1),
                            keysOf.apply(2),
                            delta(),
                            arena));
        });
        slab.inTasks("making authenticators", sizes.authenticators(), (first, count, stream, arena) -> {
            Buffer labels =
                    party.code().values(slab.range(sizes.firstAuthenticator() + first, count), party.toolkit(), arena);
            stream.send(
                    Steps.AUTHENTICATORS,
                    components.authenticators(slab.keys(sizes.gates() + first, count, arena), labels, delta(), arena));
        });
    }

    /** Step 10. Opening r⁰ ⊕ b·Δ for any b but the evaluator's own would give it Δ. */
    private Bits verifyCheckedOts(Slab slab, Buffer strings) {
        int count = slab.sizes.deltaChecks();
        Cursor fields = party.channel()
                .receive(Steps.OT_STRINGS, slab.arena().take(count * Buffer.BLOCK + Bits.bytesFor(count)))
                .cursor();
        Buffer claimed = fields.next(count * Buffer.BLOCK);
        Bits choices = Bits.read(fields.rest(), count);
        Buffer expected = slab.arena().copyOf(strings.slice(slab.sizes.inputs() * Buffer.BLOCK, claimed.size()));
        CheatingException.unless(
                party.toolkit().xorWhere(expected, delta(), choices).contentEquals(claimed),
                "the evaluator claimed a string that its OT did not give it");
        return choices;
    }

    private Buffer receiveSeed(Step step, Slab slab) {
        return party.channel().receive(step, slab.arena().take(Selection.SEED_BYTES));
    }

    private Buffer delta() {
        return party.delta().slice(0, Buffer.BLOCK);
    }
}
