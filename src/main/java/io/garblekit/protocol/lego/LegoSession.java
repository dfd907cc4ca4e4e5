package io.garblekit.protocol.lego;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Limits;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.StockingSession;
import java.util.List;

/** One role over one connection. */
final class LegoSession implements StockingSession {
    private final Options options;
    private final Role role;
    private final Site site;
    private final Costs costs;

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
        requireRoom(List.of(options.slabsFor(amount, 1)), 0);
    }

    @Override
    public void requireFeasible(Computation computation, int executions) {
        requireFeasible(computation, executions, 1);
    }

    @Override
    public void requireFeasible(Computation computation, int executions, long calls) {
        Stock missing = shortfall(computation, executions);
        requireRoom(
                missing.equals(Stock.NONE) ? List.of() : List.of(options.slabsFor(missing, calls)),
                costs.workingBytes(computation, executions, site.environment().role()));
    }

    @Override
    public void requireFeasibleInLayers(Computation computation, int executions) {
        requireRoom(
                costs.slabsOfLayers(computation, executions).stream()
                        .map(slabs -> new Options.Slabs(1, slabs.each()))
                        .toList(),
                costs.workingBytes(computation, 1, site.environment().role()));
    }

    @Override
    public void generate(Stock amount, long calls, Runnable hearCall) {
        hearCall.run();
        role.generate(options.slabsFor(amount, calls));
        role.settle();
    }

    @Override
    public void preprocess(Computation computation, int executions, Runnable hearCall) {
        hearCall.run();
        List<StoredRecord> built = Built.from(site, computation, executions);
        role.settle();
        site.store().publish(computation.digest(), built);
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
            return List.of(online.runInLayers(inputs.get(0)));
        }
        List<Built> spent = site.store().spend(computation.digest(), inputs.size()).stream()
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
