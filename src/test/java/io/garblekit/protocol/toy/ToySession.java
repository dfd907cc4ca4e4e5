package io.garblekit.protocol.toy;

import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.PreprocessingSession;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;

/** Runs either role of {@link ToyProtocol}. Only the records hold the pads, so a lost or misplaced one spoils an output. */
final class ToySession extends PreprocessingSession {
    private static final Step PADS = new Step("toy.pads", "the one-time pads");
    private static final Step PADDED_INPUTS = new Step("toy.padded-inputs", "the sender's inputs under their pads");
    private static final int BATCH_LIMIT = 4;

    ToySession(Environment environment) {
        super(environment);
    }

    @Override
    protected void requireRoom(Computation computation, int executions) {
        long bufferBytes = (long) executions * ToyProtocol.padBytes(computation);
        environment.store().requireRoom(ToyProtocol.recordBytes(computation, executions), bufferBytes);
    }

    @Override
    protected void offline(Computation computation, int executions, FixedInput fixed) {
        try (Arena arena = environment.toolkit().arena()) {
            Buffer pads = arena.take(executions, ToyProtocol.padBytes(computation));
            if (isSender()) {
                environment
                        .channel()
                        .send(PADS, pads.randomize(environment.toolkit().random()));
            } else {
                environment.channel().receive(PADS, pads);
            }
            List<StoredRecord> records = new ArrayList<>();
            for (int i = 0; i < executions; i++) {
                records.add(environment.store().create(pads.part(i, executions)));
            }
            environment.store().publish(computation.digest(), records);
        }
    }

    /** The limit is small, so that a short call already needs several rounds. */
    @Override
    protected int batchLimit(Computation computation) {
        return BATCH_LIMIT;
    }

    @Override
    protected List<Bits> online(Computation computation, List<Bits> inputs) {
        return spending(computation, inputs.size(), records -> {
            try (Arena arena = environment.toolkit().arena()) {
                Buffer scratch = arena.take(ToyProtocol.padBytes(computation));
                List<Bits> pads = records.stream()
                        .map(record -> Bits.read(record.read(0, scratch), computation.inputBits(ToyProtocol.SENDER)))
                        .toList();
                Buffer message = arena.take(inputs.size(), scratch.size());
                return isSender() ? send(inputs, pads, message) : evaluate(computation, inputs, pads, message);
            }
        });
    }

    /** The session has no secrets outside its records. */
    @Override
    public void close() {}

    private List<Bits> send(List<Bits> inputs, List<Bits> pads, Buffer message) {
        for (int i = 0; i < inputs.size(); i++) {
            inputs.get(i).xor(pads.get(i)).writeTo(message.part(i, inputs.size()));
        }
        environment.channel().send(PADDED_INPUTS, message);
        return inputs.stream().map(input -> Bits.zeros(0)).toList();
    }

    private List<Bits> evaluate(Computation computation, List<Bits> inputs, List<Bits> pads, Buffer message) {
        environment.channel().receive(PADDED_INPUTS, message);
        List<Bits> outputs = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Bits pad = pads.get(i);
            Bits senderInput =
                    Bits.read(message.part(i, inputs.size()), pad.length()).xor(pad);
            outputs.add(computation.circuit().evaluate(senderInput.append(inputs.get(i))));
        }
        return outputs;
    }

    private boolean isSender() {
        return environment.role() == ToyProtocol.SENDER;
    }
}
