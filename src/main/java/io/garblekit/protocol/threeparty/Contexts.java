package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.security.CheatingException;

/** Without a broadcast, one party can tell the other two different things. So they compare all that they have been told. */
final class Contexts {
    private Contexts() {}

    /** The garblers compare theirs, and then the evaluator compares both with its own. */
    static void compareAmongAll(Environment environment, Domain context) {
        if (environment.role() == ThreeParty.EVALUATOR) {
            ThreeParty.GARBLERS.forEach(garbler -> requireSame(environment, garbler, context));
            return;
        }
        send(environment, 1 - environment.role(), context);
        requireSame(environment, 1 - environment.role(), context);
        send(environment, ThreeParty.EVALUATOR, context);
    }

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
