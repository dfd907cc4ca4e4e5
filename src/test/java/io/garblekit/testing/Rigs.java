package io.garblekit.testing;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.Circuit;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Challenges;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.HangUps;
import io.garblekit.protocol.Progress;
import io.garblekit.protocol.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The parts that a party would make, for tests that drive a two-party session themselves. */
public final class Rigs {
    private Rigs() {}

    public static Workers workers(Channel channel, int threads) {
        return new Workers(channel, threads, Progress.NONE, Optional.empty());
    }

    public static Environment environment(
            int role,
            Channel channel,
            Domain domain,
            Toolkit toolkit,
            GarblingScheme garbling,
            RecordStore store,
            Workers workers) {
        return new Environment(
                role,
                new TreeMap<>(Map.of(1 - role, channel)),
                domain,
                toolkit,
                garbling,
                store,
                workers,
                new Challenges(HangUps.inMemory("the peer"), () -> {}));
    }

    public static Computation computation(Circuit circuit) {
        return computation(circuit, List.of(0, 0));
    }

    public static Computation computation(Circuit circuit, List<Integer> randomBits) {
        return new Computation(circuit, randomBits, 0, List.of());
    }
}
