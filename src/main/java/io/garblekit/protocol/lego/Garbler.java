package io.garblekit.protocol.lego;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.commitment.XorCommitter;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.DeltaOt;
import io.garblekit.ot.OtReceiver;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Margin;
import io.garblekit.security.CheatingException;
import java.util.Optional;
import java.util.function.IntFunction;

/** A in Setup and Generate (Figure 1). */
record Garbler(Site site, XorCommitter committer, OtReceiver baseOts, Options options) implements Role {
    static Garbler setUp(Environment environment, Options options) {
        Channel channel = environment.channel();
        Toolkit toolkit = environment.toolkit();
        Domain domain = environment.domain().child("lego commitments");
        XorCode code = new XorCode(options.security());
        Optional<Foundation> stored = Foundation.find(environment.store(), environment.toolkit(), code.itemBytes());
        XorCommitter committer = stored.isPresent()
                ? XorCommitments.resumeCommitter(
                        channel, toolkit, domain, code, stored.get().seeds())
                : XorCommitments.committer(channel, toolkit, domain, code, options.ot());
        Site site = new Site(environment, committer);
        try {
            site.found(stored, () -> chooseDelta(site, committer));
            return new Garbler(
                    site,
                    committer,
                    options.ot().receiver(channel, toolkit, environment.domain().child("lego OT")),
                    options);
        } catch (RuntimeException | Error e) {
            site.close();
            throw e;
        }
    }

    @Override
    public void generate(SlabSizes sizes, Margin margin) {
        try (Slab slab = new Slab(site, sizes)) {
            Buffer strings = new DeltaOt(site.channel(), site.toolkit(), options.extractionSecurity())
                    .send(baseOts, slab.otDomain(), delta(), sizes.transfers(), slab.arena());
            site.commit(slab.items);
            committer.choose(slab.range(sizes.firstTransfer(), sizes.transfers()), strings);
            sendComponents(slab);
            slab.revealLowestBits();

            margin.awaitCut();
            Slab.Cut cut = slab.cut(receiveSeed(Steps.CUT, slab))
                    .orElseThrow(() -> new CheatingException("the evaluator's cut leaves too few gates"));
            slab.openChecked(cut, verifyCheckedOts(slab, strings), (areGates, components, values, arena) -> {});

            slab.shuffle(cut, receiveSeed(Steps.BUCKETS, slab));
            new Soldering(site, slab, cut, null).run();
        }
    }

    @Override
    public void settle() {
        site.channel().receive(Steps.ACCEPTED, delta().slice(0, 0));
    }

    @Override
    public Execution begin(Computation computation, Terminals terminals, Bits input, Buffer hiddenInputs) {
        return new GarblerExecution(site, computation, terminals, input, hiddenInputs);
    }

    @Override
    public int hiddenWireBytes() {
        return site.code().itemBytes();
    }

    @Override
    public void close() {
        baseOts.close();
        site.close();
    }

    private static void chooseDelta(Site site, XorCommitter committer) {
        try (Arena arena = site.toolkit().arena()) {
            Buffer delta = arena.blocks(1).randomize(site.toolkit().random());
            delta.putByte(0, delta.getByte(0) | 1);
            committer.choose(site.delta(), delta);
        }
    }

    /** The wires' keys of 0 are the random values that the commitments came with. */
    private void sendComponents(Slab slab) {
        SlabSizes sizes = slab.sizes;
        Components components = new Components(site.toolkit());
        slab.inTasks("garbling gates", sizes.gates(), (first, count, stream, arena) -> {
            Buffer wires = slab.range(3 * first, 3 * count);
            int blocks = site.code().itemBlocks();
            IntFunction<Buffer> keysOf = wire -> Components.field(wires, wire * blocks, 3 * blocks, arena);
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
            Buffer labels = site.code().values(slab.range(sizes.firstAuthenticator() + first, count), arena);
            stream.send(
                    Steps.AUTHENTICATORS,
                    components.authenticators(slab.keys(sizes.gates() + first, count, arena), labels, delta(), arena));
        });
    }

    /** Step 10. Opening r⁰ ⊕ b·Δ for any b but the evaluator's own would give it Δ. */
    private Bits verifyCheckedOts(Slab slab, Buffer strings) {
        int count = slab.sizes.deltaChecks();
        Cursor fields = site.channel()
                .receive(Steps.OT_STRINGS, slab.arena().take(count * Buffer.BLOCK + Bits.bytesFor(count)))
                .cursor();
        Buffer claimed = fields.next(count * Buffer.BLOCK);
        Bits choices = Bits.read(fields.rest(), count);
        Buffer expected = slab.arena().copyOf(strings.slice(slab.sizes.inputs() * Buffer.BLOCK, claimed.size()));
        CheatingException.unless(
                site.toolkit().xorWhere(expected, delta(), choices).contentEquals(claimed),
                "the evaluator claimed a string that its OT did not give it");
        return choices;
    }

    private Buffer receiveSeed(Step step, Slab slab) {
        return site.channel().receive(step, slab.arena().take(Selection.SEED_BYTES));
    }

    private Buffer delta() {
        return site.delta().slice(0, Buffer.BLOCK);
    }
}
