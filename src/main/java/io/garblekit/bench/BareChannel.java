package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.AllParties;
import java.util.List;
import java.util.function.BiFunction;

/** Runs the two sides of a building block over a loopback channel, each on a thread of its own. */
final class BareChannel {
    private BareChannel() {}

    /** Returns each side's result. */
    static <T> List<T> run(Settings settings, BiFunction<Integer, Channel, T> side) {
        List<String> names = settings.parties().subList(0, 2);
        return AllParties.run(new NetworkConfig(settings).startOnLoopback(names), (role, network) -> {
            try (Channel channel = network.connect(names.get(role), names.get(1 - role))) {
                return side.apply(role, channel);
            }
        });
    }
}
