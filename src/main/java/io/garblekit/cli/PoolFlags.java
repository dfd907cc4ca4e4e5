package io.garblekit.cli;

import io.garblekit.service.PoolSizes;
import picocli.CommandLine.Option;

final class PoolFlags {
    @Option(
            names = "--low",
            paramLabel = "N",
            description = "The pool refills when fewer are prepared (${DEFAULT-VALUE}).")
    private int low;

    @Option(names = "--high", paramLabel = "N", description = "It refills up to so many (${DEFAULT-VALUE}).")
    private int high;

    @Option(names = "--batch", paramLabel = "N", description = "It prepares so many at a time (${DEFAULT-VALUE}).")
    private int batch;

    private final int waiting;

    PoolFlags(PoolSizes usual) {
        this.low = usual.low();
        this.high = usual.high();
        this.batch = usual.batch();
        this.waiting = usual.waiting();
    }

    PoolSizes sizes() {
        return new PoolSizes(low, high, batch, waiting);
    }
}
