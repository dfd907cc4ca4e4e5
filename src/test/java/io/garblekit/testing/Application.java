package io.garblekit.testing;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.service.Pool;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.Server;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** An application that uses most of the library, and then reports what is left. It runs in a JVM of its own. */
public final class Application {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** Closed, but still reachable, as a service's fields would be. */
    private static final List<Object> KEPT = new ArrayList<>();

    private Application() {}

    public static void main(String[] arguments) throws InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        System.out.println(work(Path.of(arguments[0])));
        System.out.println("threads "
                + Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !before.contains(thread))
                        .map(Thread::getName)
                        .toList());
        for (int attempt = 0; attempt < 100 && directMegabytes() > 0; attempt++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println("megabytes " + directMegabytes() + " with " + KEPT.size() + " kept");
    }

    /** Returns the back end and a ciphertext. */
    public static String work(Path folder) {
        Job job = Job.builder()
                .circuit(Circuits.aes128())
                .parties("bank", "shop")
                .input("key", "bank")
                .input("block", "shop")
                .output("ciphertext", "shop")
                .build();
        Credentials bankId = Credentials.generate("bank", Duration.ofDays(1));
        Credentials shopId = Credentials.generate("shop", Duration.ofDays(1));
        PartyOptions options = PartyOptions.defaults().withThreads(3);
        try (Store banks = Store.openOrCreate(folder.resolve("bank"), StoreKey.random(), StoreOptions.defaults());
                Store shops = Store.openOrCreate(folder.resolve("shop"), StoreKey.random(), StoreOptions.defaults());
                NettyNetwork listening = NettyNetwork.builder("bank")
                        .tls(bankId)
                        .listen(ANY_PORT)
                        .accept("shop", shopId.certificate())
                        .start();
                NettyNetwork dialling = NettyNetwork.builder("shop")
                        .tls(shopId)
                        .dial("bank", listening.address(), bankId.certificate())
                        .start();
                Server server = Server.builder("bank", listening, options.withStore(banks))
                        .serve(job, Values.of("key", new byte[16]))
                        .start();
                Pool pool = Pool.builder(job, "shop", dialling, options.withStore(shops))
                        .sizes(new PoolSizes(1, 3, 2, 8))
                        .start();
                Party party = job.join("shop", dialling, options)) {
            KEPT.addAll(List.of(banks, shops, listening, dialling, server, pool, party));
            pool.submit(Values.of("block", new byte[16])).join();
            return party.report().backend() + " "
                    + HexFormat.of()
                            .formatHex(party.computeAsync(Values.of("block", new byte[16]))
                                    .join()
                                    .bytes("ciphertext"));
        }
    }

    /** Keeps a store open until the result is closed. */
    public static AutoCloseable openStore(Path folder) {
        return Store.openOrCreate(folder, StoreKey.random(), StoreOptions.defaults());
    }

    private static long directMegabytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum()
                >> 20;
    }
}
