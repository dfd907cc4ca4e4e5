package io.garblekit.cli;

import io.garblekit.program.Terminal;
import picocli.CommandLine;

/** A command of the runner. Picocli makes it through {@link #factory}, which gives it the standard streams. */
abstract class Subcommand implements Runnable {
    @SuppressWarnings("NullAway.Init")
    Terminal terminal;

    static CommandLine.IFactory factory(Terminal terminal) {
        return new CommandLine.IFactory() {
            @Override
            public <T> T create(Class<T> type) throws Exception {
                T created = CommandLine.defaultFactory().create(type);
                if (created instanceof Subcommand command) {
                    command.terminal = terminal;
                }
                return created;
            }
        };
    }
}
