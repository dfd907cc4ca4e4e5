package io.garblekit.protocol.lego;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Limits;
import io.garblekit.protocol.Margin;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.StockingSession;
import java.util.List;

/** One role over one connection. */
final class LegoSession implements StockingSession {
    private final Options options;
    private final Role role;
    private final Site site;
    private final Costs costs;
    private int marginWithRoom;

    LegoSession(Options options, Role role) {
        this.options = options;
        this.role = role;
        this.site = role.site();
        this.costs = new Costs(options);
    }

    @Override
    public Stock stock() {
        return site.shelf().stock();
    }

    @Override
    public Stock shortfall(Computation computation, int executions) {
        Costs.requireWithinLimits(computation, executions);
        Stock has = stock();
        Stock needs = Trays.times(Trays.of(computation), executions);
        // Far beyond the stock, a dry run would take long and change little.
        long gates = needs.gates() - has.gates() > Costs.MOST_HELD_GATES
                ? needs.gates()
                : Layering.shortfall(
                        computation.circuit().compiled(),
                        executions,
                        site.shelf().runs());
        return new Stock(
                gates, Math.max(0, needs.inputs() - has.inputs()), Math.max(0, needs.outputs() - has.outputs()));
    }

    @Override
    public void requireFeasible(Stock amount) {
        requireRoom(List.of(options.slabsFor(amount, 1, expectMargin())), 0);
    }

    @Override
    public void requireFeasible(Computation computation, int executions) {
        requireFeasible(computation, executions, 1);
    }

    @Override
    public void requireFeasible(Computation computation, int executions, long calls) {
        Stock missing = shortfall(computation, executions);
        requireRoom(
                missing.equals(Stock.NONE) ? List.of() : List.of(options.slabsFor(missing, calls, expectMargin())),
                costs.workingBytes(computation, executions, site.environment().role()));
    }

    @Override
    public void requireFeasibleInLayers(Computation computation, int executions) {
        requireRoomForLayers(computation, executions, expectMargin());
    }

    @Override
    public void generate(Stock amount, long calls, Runnable hearCall) {
        hearCall.run();
        try (Margin margin = agreeOnMargin()) {
            Options.Slabs slabs = options.slabsFor(amount, calls, margin.bits());
            if (margin.bits() > marginWithRoom) {
                requireRoom(List.of(slabs), 0);
            }
            role.generate(slabs, margin);
        }
        role.settle();
    }

    @Override
    public void preprocess(Computation computation, int executions, Runnable hearCall) {
        hearCall.run();
        List<StoredRecord> built = Built.from(site, computation, executions);
        role.settle();
        site.shelf().addBuilt(computation, built);
    }

    @Override
    public int available(Computation computation) {
        return site.store().available(computation.digest());
    }

    @Override
    public int executionsPerSlab(Computation computation) {
        Costs.requireWithinLimits(computation, 1);
        return options.executionsPerSlab(computation);
    }

    @Override
    public int batchLimit(Computation computation) {
        return Math.max(1, Math.min(available(computation), Limits.onlineAtOnce(computation)));
    }

    @Override
    public int hiddenWireBytes() {
        return role.hiddenWireBytes();
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        return compute(computation, inputs, new Extras(Buffer.allocate(0), Buffer.allocate(0), 1), hearCall);
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs, Extras extras, Runnable hearCall) {
        hearCall.run();
        Online online = new Online(role, options, computation, extras);
        if (available(computation) == 0 && inputs.size() == 1) {
            try (Margin margin = agreeOnMargin()) {
                if (margin.bits() > marginWithRoom) {
                    requireRoomForLayers(computation, extras.unprepared(), margin.bits());
                    marginWithRoom = margin.bits();
                }
                return List.of(online.runInLayers(inputs.get(0), margin));
            }
        }
        List<Built> spent = site.shelf().takeBuilt(computation, inputs.size()).stream()
                .map(record -> Built.read(site, computation, record))
                .toList();
        try {
            return online.run(spent, inputs);
        } finally {
            spent.forEach(Built::close);
        }
    }

    @Override
    public void close() {
        role.close();
    }

    Site site() {
        return site;
    }

    private boolean checks() {
        return site.environment().role() == Lego.EVALUATOR;
    }

    /** The margin that the parties then agree on may be larger. */
    private int expectMargin() {
        marginWithRoom = checks() ? site.environment().challenges().nextMargin() : 0;
        return marginWithRoom;
    }

    private Margin agreeOnMargin() {
        return checks() ? Margin.ask(site.environment()) : Margin.accept(site.environment());
    }

    private void requireRoomForLayers(Computation computation, int executions, int margin) {
        requireRoom(
                costs.slabsOfLayers(computation, executions, margin).stream()
                        .map(slabs -> new Options.Slabs(1, slabs.each()))
                        .toList(),
                costs.workingBytes(computation, 1, site.environment().role()));
    }

    private void requireRoom(List<Options.Slabs> slabs, long workingBytes) {
        int side = site.environment().role();
        long stock =
                slabs.stream().mapToLong(some -> costs.stockBytes(some, side)).sum();
        long generating = slabs.stream()
                .mapToLong(some -> costs.slabBytes(some.each(), side))
                .sum();
        site.store().requireRoom(stock, generating + workingBytes);
    }
}
