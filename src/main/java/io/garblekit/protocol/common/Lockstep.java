package io.garblekit.protocol.common;

import io.garblekit.channel.Channel;
import io.garblekit.protocol.spi.Environment;
import java.util.List;
import java.util.function.BiConsumer;

/** Executions that take each message of a protocol together, so that they share its rounds. */
public record Lockstep<E>(Environment environment, List<E> executions) {
    /** Runs a step of one execution after another. Their short messages share one write on the first substream. */
    public void sequentially(BiConsumer<E, Channel> step) {
        Channel channel = environment.channel();
        channel.coalesce(() -> executions.forEach(execution -> step.accept(execution, channel)));
    }

    /** Runs a step of each execution on the party's threads, on its task's substream. */
    public void inParallel(BiConsumer<E, Channel> step) {
        environment.workers().forEach(executions.size(), (i, stream) -> step.accept(executions.get(i), stream));
    }
}
