package io.garblekit.protocol.lego;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.commitment.XorReceiver;
import io.garblekit.concurrent.Resources;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.DeltaOt;
import io.garblekit.ot.OtSender;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.security.CheatingException;
import java.util.Optional;

/** B in Setup and Generate (Figure 1). Nothing here depends on an input. */
record Evaluator(PartyState party, XorReceiver receiver, OtSender baseOts, LegoSettings settings) implements Role {
    static Evaluator setUp(Environment environment, LegoSettings settings) {
        Channel channel = environment.channel();
        Toolkit toolkit = environment.toolkit();
        Domain domain = environment.domain().child("lego commitments");
        XorCode code = new XorCode(settings.security());
        Optional<StoredSetup> stored = StoredSetup.find(environment.store(), toolkit, code.itemBytes());
        XorReceiver receiver = stored.isPresent()
                ? XorCommitments.resumeReceiver(
                        channel, toolkit, domain, code, stored.get().seeds())
                : XorCommitments.receiver(channel, toolkit, domain, code, settings.ot());
        PartyState party = new PartyState(environment, receiver);
        Resources.runOrUndo(
                () -> party.adoptOrChooseDelta(stored, () -> receiver.acceptChosen(party.delta())), party::close);
        Domain otDomain = environment.domain().child("lego OT");
        OtSender baseOts = Resources.getOrUndo(() -> settings.ot().sender(channel, toolkit, otDomain), party::close);
        return new Evaluator(party, receiver, baseOts, settings);
    }

    @Override
    public void generate(SlabSizes sizes, Margin margin) {
        try (Slab slab = new Slab(party, sizes)) {
            // Step 2: B gets a string from each Δ-OT, for a random choice.
            Bits choices = Bits.random(sizes.transfers(), party.toolkit().random());
            Buffer strings = new DeltaOt(party.channel(), party.toolkit(), settings.extractionSecurity())
                    .receive(baseOts, slab.otDomain(), choices, slab.arena());

            // Steps 3 to 7: B receives the commitments and the components, and checks the lowest bits.
            party.commit(slab.items);
            receiver.acceptChosen(slab.range(sizes.firstTransfer(), sizes.transfers()));
            Soldering.Received received =
                    new Soldering.Received(receiveComponents(slab), strings, choices, slab.revealLowestBits());
            verifyLowestBits(received);

            // Steps 8 to 10: B checks a random part of the components, and that A committed to the OTs' Δ.
            Buffer cutSeed = slab.arena().take(Selection.SEED_BYTES);
            Slab.Cut cut = drawCut(slab, cutSeed);
            margin.openCut(() -> {
                party.channel().send(Steps.CUT, cutSeed);
                check(slab, cut, received);
            });

            // Steps 11 and 12: B deals the rest into buckets, and solders them.
            Buffer seed = slab.arena()
                    .take(Selection.SEED_BYTES)
                    .randomize(party.toolkit().random());
            party.channel().send(Steps.BUCKETS, seed);
            slab.shuffle(cut, seed);
            new Soldering(party, slab, cut, received).run();
        }
    }

    @Override
    public void confirmAccepted() {
        party.channel().send(Steps.ACCEPTED, party.delta().slice(0, 0));
    }

    @Override
    public Execution begin(Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs) {
        return new EvaluatorExecution(party, computation, ends, input, hiddenInputs);
    }

    @Override
    public int hiddenWireBytes() {
        return party.code().itemBytes() + EvaluatorExecution.HIDDEN_BLOCKS * Buffer.BLOCK;
    }

    @Override
    public void close() {
        baseOts.close();
        party.close();
    }

    private Buffer receiveComponents(Slab slab) {
        SlabSizes sizes = slab.sizes;
        Buffer all = slab.arena().take((int) sizes.componentBytes());
        slab.inTasks(
                "receiving gates",
                sizes.gates(),
                (first, count, stream, arena) -> layOut(
                        gatesOf(all, sizes).slice(first * Components.GATE_BYTES, count * Components.GATE_BYTES),
                        slab.keys(first, count, arena),
                        stream.receive(Steps.GATES, arena.blocks(Components.SENT_GATE_BLOCKS * count))));
        slab.inTasks(
                "receiving authenticators",
                sizes.authenticators(),
                (first, count, stream, arena) -> layOut(
                        authenticatorsOf(all, sizes)
                                .slice(first * Components.AUTHENTICATOR_BYTES, count * Components.AUTHENTICATOR_BYTES),
                        slab.keys(sizes.gates() + first, count, arena),
                        stream.receive(
                                Steps.AUTHENTICATORS, arena.blocks(Components.SENT_AUTHENTICATOR_BLOCKS * count))));
        return all;
    }

    /** The key comes first and what was sent last; the solders between them stay zero for now. */
    private void layOut(Buffer components, Buffer keys, Buffer sent) {
        int fields = components.size() / keys.size();
        int sentFields = sent.size() / keys.size();
        party.toolkit().putColumn(components, Components.KEY, fields, keys);
        for (int field = 0; field < sentFields; field++) {
            party.toolkit().putColumn(components, fields - sentFields + field, fields, sent.part(field, sentFields));
        }
    }

    /** Step 4 of Eval compares these bits too, but the input cancels there, so it can be done now. */
    private static void verifyLowestBits(Soldering.Received received) {
        Bits lowest = received.lowestBits();
        CheatingException.unless(lowest.get(lowest.length() - 1) == 1, "the lowest bit of the garbler's Δ is not 1");
        CheatingException.unless(
                WireLabels.coloursOf(received.strings())
                        .xor(received.choices())
                        .equals(lowest.slice(0, received.choices().length())),
                "a committed OT string has another lowest bit than the OT's");
    }

    /** Fills the seed. */
    private Slab.Cut drawCut(Slab slab, Buffer seed) {
        Optional<Slab.Cut> cut = Optional.empty();
        while (cut.isEmpty()) {
            cut = slab.cut(seed.randomize(party.toolkit().random()));
        }
        return cut.get();
    }

    private void check(Slab slab, Slab.Cut cut, Soldering.Received received) {
        SlabSizes sizes = slab.sizes;
        Bits choices = received.choices().slice(sizes.inputs(), sizes.deltaChecks());
        Buffer strings = received.strings().slice(sizes.inputs() * Buffer.BLOCK, sizes.deltaChecks() * Buffer.BLOCK);
        Buffer message = slab.arena().take(strings.size() + Bits.bytesFor(choices.length()));
        Cursor fields = message.cursor();
        fields.next(strings.size()).copyFrom(strings);
        choices.writeTo(fields.rest());
        party.channel().send(Steps.OT_STRINGS, message);

        Buffer opened = slab.openChecked(cut, choices, (areGates, indexes, values, arena) -> {
            if (areGates) {
                checkGates(gatesOf(received.components(), sizes), indexes, values, arena);
            } else {
                checkAuthenticators(authenticatorsOf(received.components(), sizes), indexes, values, arena);
            }
        });
        CheatingException.unless(opened.contentEquals(strings), "the committed Δ is not that of the OTs");
    }

    private void checkGates(Buffer all, int[] indexes, Buffer keys, Arena arena) {
        Buffer gates = party.toolkit().xorGathered(arena.take(indexes.length, Components.GATE_BYTES), all, indexes);
        Buffer outputs = new Components(party.toolkit()).evaluate(gates, keys.part(0, 3), keys.part(1, 3), arena);
        CheatingException.unless(outputs.contentEquals(keys.part(2, 3)), "a checked gate gives the wrong key");
    }

    private void checkAuthenticators(Buffer all, int[] indexes, Buffer keys, Arena arena) {
        Buffer authenticators =
                party.toolkit().xorGathered(arena.take(indexes.length, Components.AUTHENTICATOR_BYTES), all, indexes);
        CheatingException.unless(
                new Components(party.toolkit())
                        .accept(authenticators, keys, arena)
                        .equals(Bits.ones(indexes.length)),
                "a checked authenticator refuses its key");
    }

    private static Buffer gatesOf(Buffer components, SlabSizes sizes) {
        return components.slice(0, sizes.gates() * Components.GATE_BYTES);
    }

    private static Buffer authenticatorsOf(Buffer components, SlabSizes sizes) {
        return components.slice(
                sizes.gates() * Components.GATE_BYTES, sizes.authenticators() * Components.AUTHENTICATOR_BYTES);
    }
}
