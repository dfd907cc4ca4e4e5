package io.garblekit.service;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.testing.Hosts;
import io.garblekit.testing.Sums;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Servers and pools of the job of {@link Sums}. */
final class Served {
    static final PoolSizes SMALL = new PoolSizes(4, 12, 4, 64);

    private Served() {}

    static Server serve(Hosts hosts, String party, ServerLimits limits, Job... jobs) {
        return hosts.start(party, (network, options) -> {
            Server.Builder server = Server.builder(party, network, options).limits(limits);
            List.of(jobs)
                    .forEach(job -> server.serve(job, Sums.fixed(job.parties().indexOf(party))));
            return server.start();
        });
    }

    static Pool pool(Hosts hosts, Job job, PoolSizes sizes) {
        String client = job.parties().get(Sums.lastRole(job));
        return hosts.start(
                client,
                (network, options) ->
                        Pool.builder(job, client, network, options).sizes(sizes).start());
    }

    static Party client(Hosts hosts, Job job) {
        String client = job.parties().get(Sums.lastRole(job));
        return hosts.start(client, (network, options) -> job.join(client, network, options));
    }

    static void addAll(Job job, Pool pool, int count) {
        List<CompletableFuture<Outputs>> results = IntStream.range(0, count)
                .mapToObj(number -> pool.submit(Sums.number(job, number)))
                .toList();
        IntStream.range(0, count)
                .forEach(number -> Sums.check(job, number, results.get(number).join()));
    }
}
