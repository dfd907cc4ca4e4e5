package io.garblekit.channel.netty;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A host name may have several addresses, of which only some can be reached. */
final class HostAddresses {
    private HostAddresses() {}

    /** Looks the name up anew. An address that was given with it comes first. There may be none. */
    static List<InetSocketAddress> all(InetSocketAddress address) {
        Set<InetAddress> hosts = new LinkedHashSet<>();
        if (!address.isUnresolved()) {
            hosts.add(address.getAddress());
        }
        hosts.addAll(lookUp(address.getHostString()));
        return hosts.stream()
                .map(host -> new InetSocketAddress(host, address.getPort()))
                .toList();
    }

    /** Returns the first that is this machine's or, for the sake of an error that names the cause, the first of all. */
    static Optional<InetSocketAddress> toListenOn(InetSocketAddress address) {
        List<InetSocketAddress> all = all(address);
        return all.stream()
                .filter(candidate -> isOwn(candidate.getAddress()))
                .findFirst()
                .or(() -> all.stream().findFirst());
    }

    private static List<InetAddress> lookUp(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static boolean isOwn(InetAddress host) {
        try {
            return NetworkInterface.getByInetAddress(host) != null;
        } catch (SocketException e) {
            return false;
        }
    }
}
