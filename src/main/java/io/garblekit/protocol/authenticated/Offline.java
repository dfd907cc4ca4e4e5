package io.garblekit.protocol.authenticated;

import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.shares.Flight;
import java.util.List;

/** The protocol for each piece as far as it needs no input. What remains to be done goes into the executions' records. */
final class Offline {
    /** The flights of a piece that carry messages. */
    static final int FLIGHTS = 7;

    private Offline() {}

    static PieceRunner.Script scriptFor(Run run, RecordLayout layout, List<StoredRecord> records) {
        if (run.role() == Authenticated.GARBLER) {
            Tables tables = new Tables(run);
            return (planes, masks, arena) -> masks.followedBy(
                    Flight.NOTHING,
                    channel -> {
                        tables.garble(planes, channel);
                        layout.write(planes, records);
                    },
                    Flight.NOTHING);
        }
        return (planes, masks, arena) -> masks.followedBy(Flight.NOTHING, Flight.NOTHING, channel -> {
            Tables.receive(run.toolkit(), planes, channel);
            layout.write(planes, records);
        });
    }
}
