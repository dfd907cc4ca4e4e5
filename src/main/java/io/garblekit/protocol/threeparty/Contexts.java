package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Environment;
import io.garblekit.security.CheatingException;

/** Without a broadcast, one party can tell the other two different things. So they compare all that they have been told. */
final class Contexts {
    private Contexts() {}

    static void send(Environment environment, int to, Domain context) {
        try (Arena arena = environment.toolkit().arena()) {
            environment.channelTo(to).send(Steps.CONTEXT, arena.copyOf(context.tag()));
        }
    }

    static void requireSame(Environment environment, int from, Domain context) {
        try (Arena arena = environment.toolkit().arena()) {
            Buffer theirs = environment.channelTo(from).receive(Steps.CONTEXT, arena.take(Domain.BYTES));
            CheatingException.unless(
                    theirs.contentEquals(arena.copyOf(context.tag())),
                    "the parties have different contexts, so one of the other two has lied");
        }
    }
}
