package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.RecordHeader;
import java.util.List;

/** One run of the offline phase, as one role sees it. Its executions are numbered from {@code firstSerial}. */
record Batch(Layout layout, CutSizes sizes, Domain domain, long firstSerial, int role) {
    /** Returns the circuits that this party garbles. */
    CircuitSet own() {
        return new CircuitSet(layout.garbledBy(role), domain, sizes);
    }

    CircuitSet peers() {
        return new CircuitSet(layout.garbledBy(1 - role), domain, sizes);
    }

    /** Each party cuts the other's circuits. */
    Selection select(Buffer ownSeed, Buffer peersSeed) {
        return new Selection(this, own().cut(peersSeed), peers().cut(ownSeed));
    }

    record Selection(Batch batch, Cut ofOwn, Cut ofPeers) {
        List<Copy> ownChecked() {
            return batch.own().copies(ofOwn.checked());
        }

        List<Copy> peersChecked() {
            return batch.peers().copies(ofPeers.checked());
        }

        /** The two parties' buckets are paired by position. */
        Bucket bucket(int execution) {
            RecordHeader header = new RecordHeader(
                    batch.firstSerial() + execution,
                    batch.domain(),
                    batch.own().copies(ofOwn.bucket(execution)),
                    batch.peers().copies(ofPeers.bucket(execution)));
            return new Bucket(batch.layout(), batch.role(), header);
        }
    }
}
