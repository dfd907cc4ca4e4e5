package example.blocks;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.concurrent.CompletableFuture;

/** Runs two parties in one JVM. */
final class TwoSides {
    private static final int NONCE_BYTES = 16;

    interface Side {
        void run(Channel channel, Toolkit toolkit, Domain domain, Arena arena);
    }

    private TwoSides() {}

    static void run(Side first, Side second) {
        try (Network network = new InMemoryNetwork()) {
            CompletableFuture<Void> other = CompletableFuture.runAsync(() -> play(first, 0, network));
            play(second, 1, network);
            other.join();
        }
    }

    private static void play(Side side, int role, Network network) {
        Toolkit toolkit = Toolkit.create();
        try (Channel channel = network.connect("party" + role, "party" + (1 - role));
                Arena arena = toolkit.arena()) {
            // A nonce from each makes the domain fresh for both.
            Buffer nonces = arena.take(2, NONCE_BYTES);
            channel.send("nonce", nonces.part(role, 2).randomize(toolkit.random()));
            channel.receive("nonce", nonces.part(1 - role, 2));
            side.run(channel, toolkit, Domain.of("example").child("nonces", nonces.toArray()), arena);
        }
    }
}
