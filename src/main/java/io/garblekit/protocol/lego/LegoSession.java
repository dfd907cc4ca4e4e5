package io.garblekit.protocol.lego;

import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.Phase;
import io.garblekit.protocol.spi.Preparation;
import io.garblekit.protocol.spi.Schedule;
import io.garblekit.protocol.spi.Session;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One role over one connection. It decides when stock is generated, and when circuits are built from it. */
final class LegoSession implements Session, Session.StockKeeper {
    private final LegoSettings settings;
    private final Role role;
    private final PartyState party;
    private final Environment environment;
    private final Costs costs;

    LegoSession(LegoSettings settings, Role role) {
        this.settings = settings;
        this.role = role;
        this.party = role.party();
        this.environment = party.environment();
        this.costs = new Costs(settings);
    }

    @Override
    public int available(Computation computation) {
        return party.store().available(computation.digest());
    }

    @Override
    public List<Preparation> preprocessing(Computation computation, int executions, FixedInput fixed) {
        return building(computation, executions, 1);
    }

    @Override
    public Schedule schedule(Computation computation, int executions) {
        return new SlabSchedule(computation, executions);
    }

    /** The series is one call, because its slabs share one bound on cheating. */
    @Override
    public Series series(int executions) {
        return new Series(0, executions);
    }

    @Override
    public Optional<StockKeeper> stockKeeper() {
        return Optional.of(this);
    }

    @Override
    public Stock stock() {
        return party.stock().amount();
    }

    @Override
    public Preparation generation(Stock amount) {
        requireRoom(List.of(settings.slabsFor(amount, 1, expectedMargin())), 0);
        return generation(amount, 1);
    }

    @Override
    public List<Preparation> buildingFromStock(Computation computation, int executions) {
        return shortfall(computation, executions).equals(Stock.NONE) ? building(computation, executions, 1) : List.of();
    }

    @Override
    public int hiddenWireBytes() {
        return role.hiddenWireBytes();
    }

    @Override
    public void close() {
        role.close();
    }

    PartyState party() {
        return party;
    }

    /** Returns Generate for what the stock lacks, and then Build. So many such calls share one bound on cheating. */
    private List<Preparation> building(Computation computation, int executions, long calls) {
        Stock missing = shortfall(computation, executions);
        long workingBytes = costs.workingBytes(computation, executions, environment.role());
        Preparation build = Preparation.ofBatch(executions, () -> {
            List<StoredRecord> built = BuiltCircuit.from(party, computation, executions);
            role.confirmAccepted();
            party.stock().addBuilt(computation, built);
        });
        if (missing.equals(Stock.NONE)) {
            requireRoom(List.of(), workingBytes);
            return List.of(build);
        }
        requireRoom(List.of(settings.slabsFor(missing, calls, expectedMargin())), workingBytes);
        return List.of(generation(missing, calls), build);
    }

    private Preparation generation(Stock amount, long calls) {
        List<Map.Entry<String, Object>> terms =
                List.of(Map.entry("call", "stock"), Map.entry("amount", amount), Map.entry("slabs", calls));
        return new Preparation(Phase.INDEPENDENT, terms, () -> {
            try (Margin margin = agreeOnMargin()) {
                LegoSettings.Slabs slabs = settings.slabsFor(amount, calls, margin.bits());
                if (margin.bits() > 0) {
                    requireRoom(List.of(slabs), 0);
                }
                role.generate(slabs, margin);
            }
            role.confirmAccepted();
        });
    }

    private Stock shortfall(Computation computation, int executions) {
        Costs.requireWithinLimits(computation, executions);
        Stock has = stock();
        Stock needs = Trays.times(Trays.of(computation), executions);
        // Far beyond the stock, a dry run would take long and change little.
        long gates = needs.gates() - has.gates() > Costs.MOST_HELD_GATES
                ? needs.gates()
                : Layering.shortfall(
                        computation.circuit().compiled(),
                        executions,
                        party.stock().runs());
        return new Stock(
                gates, Math.max(0, needs.inputs() - has.inputs()), Math.max(0, needs.outputs() - has.outputs()));
    }

    /** The margin that the parties agree on may be larger, and room is then reserved again. */
    private int expectedMargin() {
        return environment.role() == Lego.EVALUATOR ? environment.challenges().nextMargin() : 0;
    }

    private Margin agreeOnMargin() {
        return environment.role() == Lego.EVALUATOR ? Margin.ask(environment) : Margin.accept(environment);
    }

    private void requireRoom(List<LegoSettings.Slabs> slabs, long workingBytes) {
        int side = environment.role();
        party.store().requireRoom(costs.stockBytes(slabs, side), costs.generatingBytes(slabs, side) + workingBytes);
    }

    /**
     * Prepares a call's missing executions in equal parts of at most a slab, and runs each part before it prepares the
     * next. A circuit that is larger than a slab runs unprepared, in layers. All parts share one bound on cheating.
     */
    private final class SlabSchedule implements Schedule {
        private final Computation computation;
        private final int perSlab;
        private final int parts;

        SlabSchedule(Computation computation, int executions) {
            Costs.requireWithinLimits(computation, 1);
            this.computation = computation;
            this.perSlab = settings.executionsPerSlab(computation);
            this.parts = partsFor(Math.max(0, executions - available(computation)));
            if (perSlab == 0 && parts > 0) {
                requireRoomForLayers(expectedMargin());
            }
        }

        @Override
        public List<Preparation> preparations(int left) {
            int missing = left - available(computation);
            boolean runsEarlierPartFirst = parts > 1 && available(computation) > 0;
            return missing <= 0 || perSlab == 0 || runsEarlierPartFirst
                    ? List.of()
                    : building(computation, (int) Trays.needed(missing, partsFor(missing)), parts);
        }

        @Override
        public int batchLimit() {
            return Math.max(1, Math.min(available(computation), Limits.onlineAtOnce(computation)));
        }

        @Override
        public List<Bits> run(List<Bits> inputs, HiddenWires hidden) {
            Online online = new Online(role, settings, computation, hidden);
            if (perSlab == 0 && parts > 0 && available(computation) == 0) {
                try (Margin margin = agreeOnMargin()) {
                    if (margin.bits() > 0) {
                        requireRoomForLayers(margin.bits());
                    }
                    return List.of(online.runInLayers(inputs.get(0), parts, margin));
                }
            }
            try (Resources spent = new Resources()) {
                List<BuiltCircuit> built = party.stock().takeBuilt(computation, inputs.size()).stream()
                        .map(record -> spent.add(BuiltCircuit.read(party, computation, record)))
                        .toList();
                return online.run(built, inputs);
            }
        }

        private int partsFor(int missing) {
            return (int) Trays.needed(missing, Math.max(1, perSlab));
        }

        private void requireRoomForLayers(int margin) {
            requireRoom(
                    costs.heldInLayers(computation, parts, margin),
                    costs.workingBytes(computation, 1, environment.role()));
        }
    }
}
