package io.garblekit.service;

import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.engine.handshake.Handshake;
import java.util.function.BiConsumer;

/** What all clients of one server share. */
record ServerContext(
        String self,
        Network network,
        PartyOptions options,
        ServerLimits limits,
        Handshake.OtherServers otherServers,
        RunningRequests running,
        BiConsumer<String, Outputs> listener) {}
