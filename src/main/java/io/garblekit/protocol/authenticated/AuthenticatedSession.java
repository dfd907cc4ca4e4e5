package io.garblekit.protocol.authenticated;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.Preparation;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.Schedule;
import io.garblekit.protocol.spi.Session;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.shares.Authenticator;
import io.garblekit.shares.LotSizes;
import java.util.ArrayList;
import java.util.List;

/**
 * One role over one connection. It uses prepared executions while there are any, and otherwise streams under the connection's Δ.
 * Hidden values are under that Δ too, so a job that has any always streams.
 */
final class AuthenticatedSession implements Session {
    private final Environment environment;
    private final AuthenticatedSettings settings;
    private final Authenticator party;
    private long nextSerial;

    AuthenticatedSession(Environment environment, AuthenticatedSettings settings) {
        this.environment = environment;
        this.settings = settings;
        this.nextSerial = environment.firstSerial();
        this.party = newParty(environment.domain());
    }

    @Override
    public int available(Computation computation) {
        return hasHiddenValues(computation) ? Integer.MAX_VALUE : prepared(computation);
    }

    @Override
    public List<Preparation> preprocessing(Computation computation, int executions, FixedInput fixed) {
        if (hasHiddenValues(computation)) {
            return List.of();
        }
        Costs costs = new Costs(settings, computation, executions);
        reserve(costs, costs.storage(environment.role()));
        return List.of(Preparation.ofBatch(
                executions, () -> inRounds(Costs.FLIGHTS_BEFORE_PREPARING, () -> prepare(computation, executions))));
    }

    @Override
    public Series series(int executions) {
        return new Series(settings.precomputes() ? executions : 0, USUAL_CALL);
    }

    @Override
    public Schedule schedule(Computation computation, int executions) {
        if (prepared(computation) < executions) {
            reserve(new Costs(settings, computation, executions - prepared(computation)), 0);
        }
        return new Schedule() {
            @Override
            public List<Preparation> preparations(int left) {
                int missing = left - available(computation);
                return settings.precomputes() && missing > 0
                        ? preprocessing(computation, missing, FixedInput.NONE)
                        : List.of();
            }

            @Override
            public int batchLimit() {
                List<RecordStore.Remainder> batches = environment.store().batches(computation.digest());
                return batches.isEmpty()
                        ? executions
                        : Math.min(batches.get(0).records(), Limits.onlineAtOnce(computation));
            }

            @Override
            public List<Bits> run(List<Bits> inputs, HiddenWires hidden) {
                return prepared(computation) > 0
                        ? finish(computation, inputs, hidden)
                        : stream(computation, inputs, hidden);
            }
        };
    }

    @Override
    public int hiddenWireBytes() {
        return Ends.HIDDEN_WIRE_BYTES;
    }

    @Override
    public void close() {
        party.close();
    }

    private List<Bits> stream(Computation computation, List<Bits> inputs, Schedule.HiddenWires hidden) {
        int executions = inputs.size();
        try (Arena arena = environment.toolkit().arena()) {
            Run run = newRun(party, computation, Pieces.lanesFor(computation, executions), 0, arena);
            Ends ends = new Ends(computation, run.role(), inputs, hidden, arena);
            PieceRunner runner = new PieceRunner(environment, settings, party, run, executions);
            inRounds(Costs.FLIGHTS_BEFORE_STREAMING, () -> runner.runAll(Streaming.scriptFor(run, party, ends)));
            return ends.outputs();
        }
    }

    /** A batch has Δs of its own, so that its records need nothing of this connection. */
    private void prepare(Computation computation, int executions) {
        long firstSerial = nextSerial;
        nextSerial += executions;
        RecordLayout layout = new RecordLayout(computation, environment.role());
        try (Authenticator own = newParty(environment.domain().child("authenticated batch", firstSerial));
                Arena arena = environment.toolkit().arena()) {
            Run run = newRun(own, computation, 1, firstSerial * Kind.GATES.wiresIn(computation), arena);
            List<StoredRecord> records = new ArrayList<>();
            for (int i = 0; i < executions; i++) {
                records.add(environment.store().create(layout.length()));
                try (Arena scratch = environment.toolkit().arena()) {
                    new RecordLayout.Header(run.delta(), run.hashKey(), firstSerial + i)
                            .writeTo(records.get(i), scratch);
                }
            }
            new PieceRunner(environment, settings, own, run, executions)
                    .runAll(Offline.scriptFor(run, layout, records));
            environment.store().publish(computation.digest(), records);
        }
    }

    private List<Bits> finish(Computation computation, List<Bits> inputs, Schedule.HiddenWires none) {
        environment.store().requireRoom(0, new Costs(settings, computation, inputs.size()).onlineMemory());
        List<StoredRecord> records = environment.store().spend(computation.digest(), inputs.size());
        try {
            return Online.run(environment, computation, records, inputs, none);
        } finally {
            records.forEach(StoredRecord::close);
        }
    }

    /** Counts the flights before the pipeline's rounds, which count themselves. The garbler has heard the first already. */
    private void inRounds(int flightsBefore, Runnable work) {
        boolean hasHeard = environment.role() == Authenticated.GARBLER;
        environment.channel().simultaneously(hasHeard ? flightsBefore - 1 : flightsBefore, work);
    }

    /** The evaluator speaks first, so it is not the first party of the shares. */
    private Authenticator newParty(Domain domain) {
        boolean isFirst = environment.role() == Authenticated.GARBLER;
        return Authenticator.open(environment.channel(), environment.toolkit(), domain, isFirst, settings.ot());
    }

    private Run newRun(Authenticator under, Computation computation, int lanes, long firstIndex, Arena arena) {
        Buffer hashKey =
                arena.copyOf(under.nextDomain().child("gate hash").tag()).slice(0, Buffer.BLOCK);
        return new Run(
                environment.toolkit(),
                environment.role(),
                computation,
                lanes,
                under.delta(),
                hashKey,
                firstIndex,
                arena);
    }

    private void reserve(Costs costs, long recordBytes) {
        LotSizes sizes = costs.sizes(environment.challenges().nextMargin());
        environment.store().requireRoom(recordBytes, costs.pipelineMemory(sizes));
    }

    private int prepared(Computation computation) {
        return environment.store().available(computation.digest());
    }

    private static boolean hasHiddenValues(Computation computation) {
        return computation.hiddenInputBits() + computation.hiddenOutputBits() > 0;
    }
}
