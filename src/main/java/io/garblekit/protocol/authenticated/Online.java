package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Schedule;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Runs prepared executions of one batch in four flights, and a fifth if the garbler has outputs. */
final class Online {
    private final Run run;
    private final Channel channel;
    private final RecordLayout layout;
    private final List<StoredRecord> records;
    private final long serial;
    private final Ends ends;
    private final GateCheck check;
    private final Arena ofGates;
    private final List<Planes> pieces = new ArrayList<>();

    private Online(
            Environment environment, Run run, long serial, List<StoredRecord> records, Ends ends, Arena ofGates) {
        this.run = run;
        this.channel = environment.channel();
        this.layout = new RecordLayout(run.computation(), run.role());
        this.records = records;
        this.serial = serial;
        this.ends = ends;
        this.check = new GateCheck(run, environment.domain().child("authenticated online", serial), run.arena());
        this.ofGates = ofGates;
        Pieces.forEach(
                run.computation(), records.size(), 1, piece -> pieces.add(new Planes(piece, ofGates, run.arena())));
        pieces.forEach(planes -> layout.read(planes, kind -> kind != Kind.GATES, records));
    }

    /** The records are spent already. */
    static List<Bits> run(
            Environment environment,
            Computation computation,
            List<StoredRecord> records,
            List<Bits> inputs,
            Schedule.HiddenWires none) {
        Toolkit toolkit = environment.toolkit();
        try (Arena arena = toolkit.arena();
                Arena ofGates = toolkit.arena()) {
            RecordLayout.Header header = RecordLayout.Header.read(records.get(0), arena);
            long firstIndex = header.serial() * Kind.GATES.wiresIn(computation);
            Run run = new Run(
                    toolkit, environment.role(), computation, 1, header.delta(), header.hashKey(), firstIndex, arena);
            Ends ends = new Ends(computation, run.role(), inputs, none, arena);
            Online online = new Online(environment, run, header.serial(), records, ends, ofGates);
            online.channel.coalesce(run.role() == Authenticated.GARBLER ? online::asGarbler : online::asEvaluator);
            return ends.outputs();
        } finally {
            toolkit.pool().wipeDirty();
        }
    }

    private void asEvaluator() {
        Evaluator evaluator = new Evaluator(run, ends);

        // Flight 1: the evaluator sends Λ for its inputs.
        Serials.send(serial, channel, run.arena());
        forEachPiece(evaluator::sendMaskedInputs);

        // Flights 2 and 3: given a label for each input, it evaluates, and sends Λ for each AND gate with a hash of the
        // labels.
        forEachPiece(evaluator::receiveInputLabels);
        check.sendChallenge(channel);
        withGatesOfEachPiece(planes -> evaluator.evaluate(planes, check, channel));
        check.sendLabelHash(channel);

        // Flights 4 and 5: only after the zero check does it use its outputs, and give the garbler its own.
        check.verifySum(channel);
        forEachPiece(evaluator::learnOwnOutputs);
        forEachPiece(evaluator::showPeersOutputMasks);
    }

    private void asGarbler() {
        Garbler garbler = new Garbler(run, ends);

        // Flights 1 and 2: given Λ for the evaluator's inputs, the garbler sends a label for each input.
        Serials.require(serial, channel, run.arena());
        forEachPiece(garbler::receiveMaskedInputs);
        forEachPiece(garbler::sendInputLabels);

        // Flights 3 and 4: it checks the evaluator's Λ, proves each gate right, and gives the evaluator its outputs.
        check.receiveChallenge(channel);
        withGatesOfEachPiece(planes -> garbler.followEvaluation(planes, check, channel));
        check.verifyLabelsAndSendSum(channel);
        forEachPiece(garbler::showPeersOutputMasks);

        // Flight 5.
        forEachPiece(garbler::learnOwnOutputs);
    }

    private void forEachPiece(BiConsumer<Planes, Channel> step) {
        pieces.forEach(planes -> step.accept(planes, channel));
    }

    /** Only one piece's gates are in memory at a time. */
    private void withGatesOfEachPiece(Consumer<Planes> step) {
        for (Planes planes : pieces) {
            layout.read(planes, kind -> kind == Kind.GATES, records);
            step.accept(planes);
            planes.forgetGates();
            ofGates.close();
        }
    }
}
