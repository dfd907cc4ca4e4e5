package io.garblekit.protocol.lego;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One call of Generate while it runs: the commitments, and what both parties work out alike from them. */
final class Slab implements AutoCloseable {
    /** How many components one task makes or checks. */
    static final int PER_TASK = 2048;

    final SlabSizes sizes;
    final Buffer items;

    private final PartyState party;
    private final Domain domain;
    private final long firstNumber;
    private final Arena arena;

    /** The cut of both kinds of component. */
    record Cut(Selection gates, Selection authenticators) {
        static Optional<Cut> of(Selection gates, Selection authenticators, SlabSizes sizes) {
            boolean enough = gates.survivors() >= sizes.gatesNeeded()
                    && authenticators.survivors() >= sizes.authenticatorsNeeded();
            return enough ? Optional.of(new Cut(gates, authenticators)) : Optional.empty();
        }

        void shuffle(Domain domain, Buffer seed, Toolkit toolkit) {
            try (Arena arena = toolkit.arena()) {
                gates.shuffleSurvivors(toolkit.prg(domain.child("buckets of gates"), seed, arena), arena);
                authenticators.shuffleSurvivors(
                        toolkit.prg(domain.child("buckets of authenticators"), seed, arena), arena);
            }
        }
    }

    /** Takes the opened values of some checked components, each wire for all of them before the next wire. */
    interface Checker {
        void check(boolean areGates, int[] components, Buffer values, Arena arena);
    }

    Slab(PartyState party, SlabSizes sizes) {
        this.party = party;
        this.sizes = sizes;
        this.firstNumber = party.number(sizes.gates() + sizes.authenticators() + 1);
        this.domain = party.environment().domain().child("slab", firstNumber);
        this.arena = party.toolkit().arena();
        this.items = arena.take(sizes.commitments(), party.code().itemBytes());
    }

    Arena arena() {
        return arena;
    }

    Domain otDomain() {
        return domain.child("Δ-OT");
    }

    Buffer range(int first, int count) {
        return items.slice(
                first * party.code().itemBytes(), count * party.code().itemBytes());
    }

    /** Returns the hash keys of the gates from this one on; the authenticators are numbered after the gates. */
    Buffer keys(int firstComponent, int count, Arena scratch) {
        return Components.keys(party.hashKey(), firstNumber + firstComponent, count, scratch);
    }

    /** Cuts so many things into tasks. */
    void inTasks(String stage, int count, Part part) {
        party.environment().workers().forEach(stage, tasksFor(count), (task, stream) -> {
            try (Arena scratch = party.toolkit().arena()) {
                part.run(task * PER_TASK, Math.min(PER_TASK, count - task * PER_TASK), stream, scratch);
            }
        });
    }

    interface Part {
        void run(int first, int count, Channel stream, Arena arena);
    }

    /** Steps 5 to 7. The bits are those of the OT strings, of the outputs' blinders v, and of Δ. */
    Bits revealLowestBits() {
        int count = sizes.transfers() + sizes.outputs();
        Buffer leaked = arena.take(count + 1, party.code().itemBytes());
        Cursor fields = leaked.cursor();
        fields.next(count * party.code().itemBytes()).copyFrom(range(sizes.firstTransfer(), count));
        fields.rest().copyFrom(party.delta());
        return party.commitments().revealLowestBits(leaked, range(sizes.firstBlinder(), XorCommitments.BLINDERS));
    }

    /** Returns the cut, or nothing if it would leave too few components. */
    static Optional<Cut> cut(SlabSizes sizes, Domain domain, Buffer seed, Toolkit toolkit) {
        try (Arena arena = toolkit.arena()) {
            Buckets buckets = sizes.buckets();
            Selection gates = new Selection(
                    sizes.gates(),
                    buckets.gateCheckBits(),
                    toolkit.prg(domain.child("cut of gates"), seed, arena),
                    arena);
            Selection authenticators = new Selection(
                    sizes.authenticators(),
                    buckets.authenticatorCheckBits(),
                    toolkit.prg(domain.child("cut of authenticators"), seed, arena),
                    arena);
            return Cut.of(gates, authenticators, sizes);
        }
    }

    Optional<Cut> cut(Buffer seed) {
        return cut(sizes, domain, seed, party.toolkit());
    }

    void shuffle(Cut cut, Buffer seed) {
        cut.shuffle(domain, seed, party.toolkit());
    }

    /** Steps 8 to 10 as one batch. Returns the opened r⁰ ⊕ b·Δ of the checked OTs. */
    Buffer openChecked(Cut cut, Bits checkedChoices, Checker checker) {
        int gateTasks = tasksFor(cut.gates().checked());
        int tasks = gateTasks + tasksFor(cut.authenticators().checked());
        Buffer transfers = arena.copyOf(range(sizes.firstTransfer() + sizes.inputs(), sizes.deltaChecks()));
        party.toolkit().xorWhere(transfers, party.delta(), checkedChoices);
        party.openBatch("checking gates", tasks + 1, (task, open) -> {
            if (task == tasks) {
                open.accept(transfers);
            } else if (task < gateTasks) {
                openComponents(cut.gates(), true, task * PER_TASK, open, checker);
            } else {
                openComponents(cut.authenticators(), false, (task - gateTasks) * PER_TASK, open, checker);
            }
        });
        return party.code().values(transfers, arena);
    }

    /** Returns the XOR of the commitments that each list names. */
    Buffer gather(Arena scratch, int[]... lists) {
        Buffer gathered = scratch.take(lists[0].length, party.code().itemBytes());
        for (int[] indexes : lists) {
            party.toolkit().xorGathered(gathered, items, indexes);
        }
        return gathered;
    }

    @Override
    public void close() {
        arena.close();
    }

    private void openComponents(
            Selection selection, boolean areGates, int first, Consumer<Buffer> open, Checker checker) {
        int count = Math.min(PER_TASK, selection.checked() - first);
        int[] components =
                IntStream.range(first, first + count).map(selection::checked).toArray();
        int[] indexes = new int[areGates ? 3 * count : count];
        int firstAuthenticator = sizes.firstAuthenticator();
        Arrays.setAll(
                indexes,
                at -> areGates ? 3 * components[at % count] + at / count : firstAuthenticator + components[at]);
        Bits values = Bits.of(indexes.length, at -> {
            int place = first + at % count;
            return at < 2 * count
                    ? selection.input(place, at / count)
                    : selection.input(place, 0) & selection.input(place, 1);
        });
        try (Arena scratch = party.toolkit().arena()) {
            Buffer wires = party.toolkit().xorWhere(gather(scratch, indexes), party.delta(), values);
            open.accept(wires);
            checker.check(areGates, components, party.code().values(wires, party.toolkit(), scratch), scratch);
        }
    }

    private static int tasksFor(int count) {
        return (int) Trays.needed(count, PER_TASK);
    }
}
