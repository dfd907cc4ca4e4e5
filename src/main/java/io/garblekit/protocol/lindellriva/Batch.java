package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One run of the offline phase.
 *
 * @param firstSerial how many executions this connection has prepared before
 */
record Batch(Design design, Security.Sizes sizes, Domain domain, long firstSerial) {

    int executions() {
        return sizes.executions();
    }

    List<Shape> shapes() {
        return List.of(design.main(), design.recovery());
    }

    CutSizes sizesOf(Shape shape) {
        return shape.hasTokens() ? sizes.main() : sizes.recovery();
    }

    /** The circuits' numbers in sets that are garbled together; {@link Workers#laneTasks} counts the sets. */
    List<Copy> laneCopies(Shape shape, int task) {
        int end = Math.min(sizesOf(shape).circuits(), (task + 1) * Kernel.LANES);
        return Copy.of(domain, shape, IntStream.range(task * Kernel.LANES, end).toArray());
    }

    /** The evaluator's cut and buckets, for both kinds of circuit, from one seed. */
    Selection select(Buffer seed) {
        return new Selection(
                this,
                Cut.draw(sizes.main(), domain.child("main cut"), seed),
                Cut.draw(sizes.recovery(), domain.child("recovery cut"), seed));
    }

    record Selection(Batch batch, Cut main, Cut recovery) {
        List<Copy> checked(Shape shape) {
            return Copy.of(batch.domain(), shape, (shape.hasTokens() ? main : recovery).checked());
        }

        Bucket bucket(int execution) {
            return new Bucket(
                    batch.firstSerial() + execution,
                    batch.domain(),
                    Copy.of(batch.domain(), batch.design().main(), main.bucket(execution)),
                    Copy.of(batch.domain(), batch.design().recovery(), recovery.bucket(execution)));
        }
    }
}
