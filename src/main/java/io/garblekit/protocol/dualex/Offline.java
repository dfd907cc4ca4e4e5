package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.common.Duplex;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.common.OtBatches;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.protocol.spi.Workers;
import java.util.ArrayList;
import java.util.List;

/** The setup stage of Figure 15, up to the buckets. No real input exists yet, so no abort here can depend on one. */
final class Offline extends RoleTask {
    private final Duplex duplex;
    private final Batch batch;
    private final OtPair ots;
    private final UncutCircuits held;

    Offline(Environment environment, Batch batch, OtPair ots) {
        super(environment);
        this.duplex = ots.duplex();
        this.batch = batch;
        this.ots = ots;
        this.held = UncutCircuits.create(environment, batch);
    }

    /** The parties have committed to their cuts. */
    List<StoredRecord> run(Cuts cuts, Margin margin) {
        try (held;
                Arena arena = toolkit.arena()) {
            exchangeCircuits();
            extendOts();

            List<Batch.Selection> selection = new ArrayList<>();
            margin.openCut(() -> {
                selection.add(batch.select(cuts.ownSeed(), duplex.swap(() -> cuts.open(margin, arena))));
                check(selection.get(0), arena);
            });

            List<StoredRecord> records = new Bucketing(environment, selection.get(0), ots, held).run();
            Buffer nothing = arena.take(0);
            duplex.exchange(
                    0,
                    () -> channel.send(BundleSteps.ACCEPTED, nothing),
                    () -> channel.receive(BundleSteps.ACCEPTED, nothing));
            return records;
        }
    }

    private void exchangeCircuits() {
        long bytesEach = GateKernel.LANES * batch.own().shape().bundleBytes();
        duplex.exchange(
                "garbling circuits", batch.own().tasks(), bytesEach, held.sent()::send, held.received()::receive);
    }

    /** This binds each party to the choices of every circuit before it sees the cut. */
    private void extendOts() {
        int circuits = batch.sizes().circuits();
        int step = OtBatches.perExtension(batch.layout().mostTransfers());
        for (int first = 0; first < circuits; first += step) {
            int count = Math.min(step, circuits - first);
            Bits choices = held.receivedOts().choices(first, count);
            try (OtPair.Batches transfers = ots.extend(count * held.sentOts().transfersEach(), choices)) {
                held.sentOts().keep(transfers.sent(), first, count);
                held.receivedOts().keep(transfers.received(), first, count);
            }
        }
    }

    /** A seed opens a circuit, all its commitments and its OT choices. */
    private void check(Batch.Selection selection, Arena arena) {
        List<Copy> own = selection.ownChecked();
        List<Copy> peers = selection.peersChecked();
        int tasks = Workers.laneGroups(peers.size());
        Buffer seeds = arena.take(peers.size(), SeededCopy.SEED_BYTES);
        duplex.exchange(
                tasks,
                GateKernel.LANES * (SeededCopy.SEED_BYTES + Buffer.BLOCK),
                (task, stream) -> reveal(Workers.laneGroup(own, task), stream),
                (task, stream) -> verifyChoices(peers, seeds, task, stream));
        duplex.exchange(
                "checking circuits",
                tasks,
                0,
                (task, stream) -> held.received().check(peers, seeds, task, stream),
                (task, stream) -> stream.receive(BundleSteps.CHECKED, seeds.slice(0, 0)));
    }

    private void reveal(List<Copy> copies, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            stream.send(BundleSteps.SEEDS, held.sent().seeds(copies, arena));
            stream.send(Steps.CHOICE_PROOFS, held.receivedOts().prove(copies, arena));
        }
    }

    private void verifyChoices(List<Copy> checked, Buffer allSeeds, int task, Channel stream) {
        List<Copy> copies = Workers.laneGroup(checked, task);
        int count = copies.size();
        Buffer seeds = allSeeds.slice(task * GateKernel.LANES * SeededCopy.SEED_BYTES, count * SeededCopy.SEED_BYTES);
        try (Arena arena = toolkit.arena()) {
            stream.receive(BundleSteps.SEEDS, seeds);
            Buffer proofs = stream.receive(Steps.CHOICE_PROOFS, arena.blocks(count));
            for (int i = 0; i < count; i++) {
                held.sentOts().verify(copies.get(i), seeds.part(i, count), proofs.part(i, count));
            }
        }
    }
}
