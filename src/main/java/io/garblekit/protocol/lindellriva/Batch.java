package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Cut;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.Copy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One run of the offline phase. Its executions are numbered from {@code firstSerial}. */
record Batch(Layout layout, Security.Sizes sizes, Domain domain, long firstSerial) {
    int executions() {
        return sizes.executions();
    }

    CircuitSet main() {
        return new CircuitSet(layout.main(), domain, sizes.main());
    }

    CircuitSet recovery() {
        return new CircuitSet(layout.recovery(), domain, sizes.recovery());
    }

    List<CircuitSet> both() {
        return List.of(main(), recovery());
    }

    /** Returns the evaluator's cut and buckets, for both kinds of circuit, from one seed. */
    Selection select(Buffer seed) {
        return new Selection(this, main().cut(seed), recovery().cut(seed));
    }

    record Selection(Batch batch, Cut main, Cut recovery) {
        List<Copy> checked(CircuitKind shape) {
            return Copy.of(batch.domain(), shape, (shape.hasTokens() ? main : recovery).checked());
        }

        /** Returns the circuits of all buckets. */
        List<Copy> evaluated(CircuitKind shape) {
            Cut cut = shape.hasTokens() ? main : recovery;
            return Copy.of(
                    batch.domain(),
                    shape,
                    IntStream.range(0, batch.executions())
                            .flatMap(execution -> Arrays.stream(cut.bucket(execution)))
                            .toArray());
        }

        Bucket bucket(int execution) {
            return new Bucket(
                    batch.firstSerial() + execution,
                    batch.domain(),
                    batch.main().copies(main.bucket(execution)),
                    batch.recovery().copies(recovery.bucket(execution)));
        }
    }
}
