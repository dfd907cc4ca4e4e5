package io.garblekit.testing;

import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Real sockets on fixed ports, so that a party can be restarted. Each party dials those before it. */
public record Loopback(List<String> parties, List<Integer> ports) {
    public static Loopback of(List<String> parties) {
        Set<Integer> ports = new LinkedHashSet<>();
        while (ports.size() < parties.size()) {
            ports.add(quietPort());
        }
        return new Loopback(parties, List.copyOf(ports));
    }

    /** Below the range that outgoing connections take theirs from, so that it stays free while its owner is down. */
    public static int quietPort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // Another will do.
            }
        }
    }

    public Network start(String self) {
        int own = parties.indexOf(self);
        NettyNetwork.Builder network = NettyNetwork.builder(self).plaintext();
        for (int other = 0; other < parties.size(); other++) {
            if (other < own) {
                network.dial(parties.get(other), addressOf(other));
            } else if (other > own) {
                network.listen(addressOf(own)).accept(parties.get(other));
            }
        }
        return network.start();
    }

    private InetSocketAddress addressOf(int role) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), ports.get(role));
    }
}
