package io.garblekit;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.StockingSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The hidden inputs and outputs of some executions, as the protocol takes and gives them. */
final class HiddenWires implements AutoCloseable {
    private final Partnership partnership;
    private final Job job;
    private final List<List<Hidden>> given;
    private final int wireBytes;
    private final Arena arena;
    private final Buffer outputs;

    HiddenWires(Partnership partnership, Job job, Session session, List<List<Hidden>> given) {
        this.partnership = partnership;
        this.job = job;
        this.given = given;
        this.wireBytes = session instanceof StockingSession stocking ? stocking.hiddenWireBytes() : 0;
        this.arena = partnership.toolkit().arena();
        this.outputs = arena.take(given.size(), Port.totalWidth(job.hiddenOutputs()) * wireBytes);
    }

    /** So that handles to different values are named as a mistake, and not taken for cheating. */
    Terms describeIn(Terms call) {
        List<Long> numbers =
                given.stream().flatMap(List::stream).map(Hidden::number).toList();
        return numbers.isEmpty()
                ? call
                : call.add("hidden inputs", Terms.digestOf(numbers.toString()).substring(0, 16));
    }

    StockingSession.Extras extras(int unprepared) {
        List<Port> ports = job.hiddenInputs();
        Buffer inputs = arena.take(given.size(), Port.totalWidth(ports) * wireBytes);
        Cursor wires = inputs.cursor();
        for (List<Hidden> values : given) {
            IntStream.range(0, ports.size())
                    .forEach(i -> values.get(i).readInto(wires.next(ports.get(i).width() * wireBytes)));
        }
        return new StockingSession.Extras(inputs, outputs, unprepared);
    }

    Map<String, Hidden> keepOutputs(int execution) {
        Map<String, Hidden> kept = new LinkedHashMap<>();
        Cursor wires = outputs.part(execution, given.size()).cursor();
        job.hiddenOutputs()
                .forEach(port -> kept.put(
                        port.name(), partnership.keepHidden(port.width(), wires.next(port.width() * wireBytes))));
        return kept;
    }

    @Override
    public void close() {
        arena.close();
    }
}
