package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Margin;
import java.util.Collections;
import java.util.List;

/** A party's two phases, and the OT extension that its batches share. */
sealed interface Role extends AutoCloseable {
    /** Returns one record for each execution. */
    List<StoredRecord> offline(Batch batch, Margin margin);

    List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs);

    @Override
    void close();

    record Garbler(Environment environment, OtSender ot) implements Role {
        @Override
        public List<StoredRecord> offline(Batch batch, Margin margin) {
            return new GarblerOffline(environment, batch, ot).run(margin);
        }

        @Override
        public List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs) {
            GarblerOnline.run(environment, design, records, inputs);
            return Collections.nCopies(inputs.size(), Bits.zeros(0));
        }

        @Override
        public void close() {
            ot.close();
        }
    }

    record Evaluator(Environment environment, OtReceiver ot) implements Role {
        @Override
        public List<StoredRecord> offline(Batch batch, Margin margin) {
            return new EvaluatorOffline(environment, batch, ot).run(margin);
        }

        @Override
        public List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs) {
            return EvaluatorOnline.run(environment, design, records, inputs);
        }

        @Override
        public void close() {
            ot.close();
        }
    }
}
