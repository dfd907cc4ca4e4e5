package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;

/** One party's turn in a conversation. It receives what the peer sent in its previous turn, and sends what is due next. */
@Internal
@FunctionalInterface
public interface Flight {
    Flight NOTHING = channel -> {};

    void run(Channel channel);

    default Flight then(Flight more) {
        return channel -> {
            run(channel);
            more.run(channel);
        };
    }
}
