package io.garblekit.protocol.authenticated;

import io.garblekit.memory.Arena;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.shares.Authenticator;
import io.garblekit.shares.Flight;
import io.garblekit.shares.LotSizes;
import io.garblekit.shares.Production;
import java.util.List;

/** Runs each piece of some executions as a conversation, while the triples for later pieces are being made. */
record PieceRunner(
        Environment environment, AuthenticatedSettings settings, Authenticator party, Run run, int executions) {
    /** Returns all flights of a piece, given those that make its masks. */
    interface Script {
        List<Flight> flights(Planes planes, Masks.OfPiece masks, Arena arena);
    }

    /**
     * Either party could guess at leaky triples, and hang up before it is caught. So both ask for a margin, and count the
     * whole run as a cut that the other has seen.
     */
    void runAll(Script script) {
        long gates = executions * Kind.GATES.wiresIn(run.computation());
        try (Margin margin = Margin.ask(environment)) {
            margin.raiseToPeers();
            Costs costs = new Costs(settings, run.computation(), executions);
            LotSizes sizes = costs.sizes(margin.bits());
            if (margin.bits() > 0) {
                // The margin may have made the lots larger than was reserved. The records and slots exist already.
                environment.store().requireRoom(0, costs.lotMemory(sizes));
            }
            Masks masks = new Masks(run, party);
            margin.openCut(() -> {
                margin.awaitCut();
                try (Production production =
                        new Production(party, sizes, environment.channel(), environment.workers()::inParts)) {
                    Pieces.forEach(run.computation(), executions, run.lanes(), piece -> {
                        production.start(piece.size(), piece.items(Kind.GATES), (buckets, arena) -> {
                            Planes planes = new Planes(piece, arena, arena);
                            return script.flights(planes, masks.of(planes, buckets, arena), arena);
                        });
                        environment
                                .workers()
                                .report("garbling gates", piece.gatesBefore() + piece.items(Kind.GATES), gates);
                    });
                    production.finish();
                }
            });
        }
    }
}
