package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.CommitmentScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import java.util.List;
import java.util.stream.IntStream;

/** What one party knows of some executions that share their rounds. Their circuits are numbered from {@code firstSerial}. */
record Batch(
        Environment environment,
        Layout layout,
        CommitmentScheme scheme,
        TagKeys tagKeys,
        boolean precomputed,
        long firstSerial,
        int size) {
    /** Work on the executions of one set of vector lanes, by their places in the batch. */
    interface LaneTask {
        void run(int task, List<Integer> executions, Arena arena);
    }

    int role() {
        return environment.role();
    }

    Toolkit toolkit() {
        return environment.toolkit();
    }

    HalfGates garbling() {
        return environment.garbling();
    }

    /** Returns all that the garblers must have in common before they use one seed. */
    Domain context() {
        return computationDomain()
                .child(precomputed ? "precomputed" : "streamed", firstSerial)
                .child("size", size);
    }

    Domain domainOf(long serial) {
        return computationDomain().child("circuit", serial);
    }

    /** Returns a task's own substream to another role. */
    Channel substream(int other, int task) {
        return Workers.substreamOf(environment.channelTo(other), task);
    }

    void forEachLanes(String stage, LaneTask work) {
        List<Integer> all = IntStream.range(0, size).boxed().toList();
        Workers.Task lanes = (task, unused) -> {
            try (Arena arena = toolkit().arena()) {
                work.run(task, Workers.laneGroup(all, task), arena);
            }
        };
        if (role() == ThreeParty.EVALUATOR) {
            environment.workers().forEachReceiving(stage, Workers.laneGroups(size), lanes);
        } else {
            environment.workers().forEach(stage, Workers.laneGroups(size), lanes);
        }
    }

    /** Returns the size of the first circuit's number and of a share for each execution. */
    int sharesBytes() {
        return Long.BYTES + size * Bits.bytesFor(layout.shareBits());
    }

    Buffer shareOf(int execution, Buffer message) {
        int bytes = Bits.bytesFor(layout.shareBits());
        return message.slice(Long.BYTES + execution * bytes, bytes);
    }

    private Domain computationDomain() {
        return environment.domain().child(layout.computation().digest());
    }
}
