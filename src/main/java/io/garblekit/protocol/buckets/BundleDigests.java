package io.garblekit.protocol.buckets;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.RunningHash;
import io.garblekit.primitive.Toolkit;
import java.util.List;

/** The running digests of some bundles: of each one's chunks of tables, and then of its header. */
final class BundleDigests {
    private final List<RunningHash> hashes;

    BundleDigests(Toolkit toolkit, List<Copy> copies, Arena arena) {
        this.hashes = copies.stream()
                .map(copy -> new RunningHash(toolkit.hash(), copy.domain().child("bundle"), arena))
                .toList();
    }

    void add(int copy, Buffer piece) {
        hashes.get(copy).add(piece);
    }

    Buffer all(Arena arena) {
        return arena.concat(hashes.stream().map(RunningHash::digest).toArray(Buffer[]::new));
    }
}
