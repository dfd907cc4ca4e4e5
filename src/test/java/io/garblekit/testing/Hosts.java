package io.garblekit.testing;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Long-lived parties in this JVM, each with its own network and store, that a test stops and starts. */
public final class Hosts implements AutoCloseable {
    public final Stores stores;

    /** Gives each new connection of a party its tap. */
    public final Map<String, Supplier<Wiretap>> taps = new ConcurrentHashMap<>();

    private final Loopback loopback;
    private final Map<String, Host> running = new ConcurrentHashMap<>();

    private record Host(Store store, Network network, Deque<AutoCloseable> parts) {}

    public Hosts(Path folder, List<String> parties) {
        this.stores = new Stores(folder);
        this.loopback = Loopback.of(parties);
    }

    /** On the party's host, which is started unless it runs. What it returns is closed with the host. */
    public <T extends AutoCloseable> T start(String party, BiFunction<Network, PartyOptions, T> starting) {
        Host host = running.computeIfAbsent(
                party, name -> new Host(stores.open(name), loopback.start(name), new ConcurrentLinkedDeque<>()));
        Network tapped = Wiretap.onEachConnection(
                host.network(), () -> Optional.ofNullable(taps.get(party)).map(Supplier::get));
        T part = starting.apply(tapped, PartyOptions.defaults().withStore(host.store()));
        host.parts().push(part);
        return part;
    }

    public Store storeOf(String party) {
        return running.get(party).store();
    }

    public StoreStatus.Peer standing(String party, String peer) {
        return storeOf(party).status().peers().stream()
                .filter(known -> known.name().equals(peer))
                .findFirst()
                .orElseThrow();
    }

    public void stop(String party) {
        Host host = running.remove(party);
        for (AutoCloseable part : host.parts()) {
            assertThatCode(part::close).doesNotThrowAnyException();
        }
        host.network().close();
        host.store().close();
    }

    /** Clients first. */
    @Override
    public void close() {
        running.keySet().stream()
                .sorted(Comparator.comparing(loopback.parties()::indexOf).reversed())
                .toList()
                .forEach(this::stop);
    }
}
