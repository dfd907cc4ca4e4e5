package io.garblekit.service;

import static io.garblekit.testing.DeclaredSteps.step;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Threads;
import io.garblekit.engine.Request;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Stores;
import io.garblekit.testing.Sums;
import io.garblekit.testing.Wiretap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * The process that {@link CrashIT} kills: a server or a pool of the job of {@link Sums}. It prints a digest of each record that it
 * spends, and as a pool each answer. A line such as "COMPUTE 0.5" makes it freeze halfway through the messages of such a request.
 */
public final class CrashingParty {
    static final String FROZEN = "frozen";

    private record Trap(Request.Kind kind, double share) {}

    private final AtomicReference<Trap> trap = new AtomicReference<>();
    private final Map<Request.Kind, Integer> messagesPerRequest = new ConcurrentHashMap<>();

    private CrashingParty() {}

    /** The protocol, the role, the folder, and all parties' ports. */
    public static void main(String[] arguments) throws IOException {
        Job job = Sums.job(printingWhatIsSpent(Protocols.named(arguments[0]).orElseThrow()));
        int role = Integer.parseInt(arguments[1]);
        String name = job.parties().get(role);
        Stores stores = new Stores(Path.of(arguments[2]));
        PartyOptions options = PartyOptions.defaults().withStore(stores.open(name));
        CrashingParty party = new CrashingParty();
        Loopback loopback = new Loopback(
                job.parties(),
                Stream.of(arguments).skip(3).map(Integer::valueOf).toList());
        Network network = Wiretap.onEachConnection(loopback.start(name), () -> Optional.of(party.newTap()));

        if (role < Sums.lastRole(job)) {
            Server.builder(name, network, options).serve(job, Sums.fixed(role)).start();
        } else {
            Pool pool = Pool.builder(job, name, network, options)
                    .sizes(new PoolSizes(16, 32, 16, 8))
                    .start();
            Threads.start("asking", () -> askForEver(job, pool));
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        in.lines()
                .map(line -> line.split(" ", -1))
                .forEach(words ->
                        party.trap.set(new Trap(Request.Kind.valueOf(words[0]), Double.parseDouble(words[1]))));
    }

    private static void askForEver(Job job, Pool pool) {
        for (int number = 0; pool.failure().isEmpty(); number++) {
            Outcome<Outputs> outcome = Outcome.of(pool.submit(Sums.number(job, number % 1000))::join);
            if (outcome.failure() == null) {
                System.out.println("answer " + (outcome.get().number("sum").longValue() - number % 1000));
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    private Wiretap newTap() {
        AtomicReference<Request.Kind> kind = new AtomicReference<>(Request.Kind.PING);
        AtomicInteger seen = new AtomicInteger();
        return new Wiretap().listen(message -> {
            if (message.is(step("request"))) {
                messagesPerRequest.put(
                        kind.getAndSet(List.of(Request.Kind.values()).get(message.bytes()[0])), seen.getAndSet(0));
            }
            int position = seen.getAndIncrement();
            Trap set = trap.get();
            Integer length = messagesPerRequest.get(kind.get());
            if (set != null && set.kind() == kind.get() && length != null && position == (int) (set.share() * length)) {
                System.out.println(FROZEN + " at " + message.outline());
                new CompletableFuture<>().join();
            }
        });
    }

    private static Protocol printingWhatIsSpent(ProtocolDescriptor protocol) {
        return proxy(ProtocolDescriptor.class, (self, method, arguments) -> {
            if (!method.getName().equals("open")) {
                return method.invoke(protocol, arguments);
            }
            Environment real = (Environment) arguments[0];
            return protocol.open(new Environment(
                    real.role(),
                    real.channels(),
                    real.domain(),
                    real.toolkit(),
                    real.garbling(),
                    printingWhatIsSpent(real.store(), real.role()),
                    real.workers(),
                    real.challenges()));
        });
    }

    /** With the role, since the two garblers of three parties have the same records. */
    private static RecordStore printingWhatIsSpent(RecordStore store, int role) {
        return proxy(RecordStore.class, (self, method, arguments) -> {
            if (!method.getName().equals("spend")) {
                return method.invoke(store, arguments);
            }
            List<StoredRecord> records = store.spend((String) arguments[0], (Integer) arguments[1]);
            for (StoredRecord record : records) {
                byte[] bytes =
                        record.read(0, Buffer.allocate((int) record.length())).toArray();
                System.out.println("spent by " + role + ": "
                        + HexFormat.of()
                                .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes)));
            }
            return records;
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return handler.invoke(self, method, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
