package io.garblekit.protocol.yao;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import java.util.ArrayList;
import java.util.List;

/** Gets the labels of its input by OT, and evaluates the garbler's tables as they arrive. */
final class YaoEvaluator extends YaoSession {
    private final OtReceiver ot;

    YaoEvaluator(Environment environment, OtReceiver ot) {
        super(environment);
        this.ot = ot;
    }

    @Override
    protected List<Bits> compute(Computation computation, List<Bits> inputs) {
        Bits[] outputs = new Bits[inputs.size()];
        try (ReceiverBatch transfers = ot.extend(Bits.concat(inputs))) {
            environment.workers().forEach(Workers.laneGroups(inputs.size()), (task, channel) -> {
                try (Arena arena = environment.toolkit().arena()) {
                    int first = task * GateKernel.LANES;
                    List<GarbledInput> copies = new ArrayList<>();
                    while (copies.size() < Workers.laneGroup(inputs, task).size()) {
                        copies.add(receiveInputs(channel, computation, transfers, first + copies.size(), arena));
                    }
                    List<Bits> results = evaluate(channel, computation, copies, arena);
                    System.arraycopy(results.toArray(Bits[]::new), 0, outputs, first, results.size());
                }
            });
        }
        return List.of(outputs);
    }

    private static GarbledInput receiveInputs(
            Channel channel, Computation computation, ReceiverBatch transfers, int execution, Arena arena) {
        int theirBits = computation.inputBits(GARBLER);
        int ownBits = computation.inputBits(EVALUATOR);
        Buffer hashKey = channel.receive(HASH_KEY, arena.blocks(1));
        Buffer labels = arena.blocks(theirBits + ownBits);
        Cursor fields = labels.cursor();
        channel.receive(GARBLERS_LABELS, fields.next(theirBits * Buffer.BLOCK));
        fields.rest().copyFrom(transfers.receive(channel, execution * ownBits, ownBits, 1, arena));
        return new GarbledInput(hashKey, labels);
    }

    private List<Bits> evaluate(Channel channel, Computation computation, List<GarbledInput> copies, Arena arena) {
        HalfGates garbling = environment.garbling();
        TableStream source = (copy, offset, chunk) -> channel.receive(TABLES, chunk);
        List<Bits> outputs = new ArrayList<>();
        for (Buffer labels : garbling.evaluate(computation.circuit().compiled(), copies, source, arena)) {
            Buffer decoding = channel.receive(DECODING, arena.take(Bits.bytesFor(computation.outputBits())));
            outputs.add(garbling.decode(labels, Bits.read(decoding, computation.outputBits())));
        }
        return outputs;
    }

    @Override
    public void close() {
        ot.close();
    }
}
