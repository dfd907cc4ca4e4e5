package io.garblekit.protocol.common;

import io.garblekit.channel.Step;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.protocol.spi.Challenges;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;

/**
 * The extra bits of security for which one batch is sized, and the opening of its cuts. A party that checks the other's
 * work asks for a margin that pays for that party's {@link HangUps}. The number travels with the call.
 */
public final class Margin implements AutoCloseable {
    public static final Step STEP = new Step("margin", "the batch's margin");
    public static final Step TURN = new Step("margin/turn", "whether the cut follows");

    private static final int WAITING = 0;
    private static final int FOLLOWS = 1;

    private final Environment environment;
    private final HangUps hangUps;
    private final boolean checks;
    private int bits;

    private Margin(Environment environment, boolean checks) {
        this.environment = environment;
        this.hangUps = environment.challenges().hangUps();
        this.checks = checks;
        this.bits = checks ? hangUps.beginBatch() : 0;
    }

    /** Asks for a margin, as the party that checks. The batch counts as under way until the margin is closed. */
    public static Margin ask(Environment environment) {
        Margin margin = new Margin(environment, true);
        Resources.runOrUndo(() -> margin.send(STEP, margin.bits), margin::close);
        return margin;
    }

    /** Accepts the peer's margin, as a party that is only checked. */
    public static Margin accept(Environment environment) {
        Margin margin = new Margin(environment, false);
        margin.raiseToPeers();
        return margin;
    }

    /** Receives what the peer asks for, and keeps the larger of the two. */
    public void raiseToPeers() {
        int asked = receive(STEP);
        CheatingException.unless(
                asked >= 0 && asked <= HangUps.MAX_MARGIN,
                "the peer asked for a margin beyond the " + HangUps.MAX_MARGIN + " bits that hang-ups can need");
        bits = Math.max(bits, asked);
    }

    public int bits() {
        return bits;
    }

    /** The steps show the peer a cut, and make all the checks that it could escape by leaving. */
    public void openCut(Runnable steps) {
        hangUps.countCut(
                bits,
                () -> send(TURN, WAITING),
                () -> {
                    environment.challenges().requireNotBanned().run();
                    send(TURN, FOLLOWS);
                },
                () -> Challenges.show("the cut", steps));
    }

    /** Returns when the peer's cut is its next message. */
    public void awaitCut() {
        for (int pauses = 0; pauses <= HangUps.MOST_PAUSES; pauses++) {
            int turn = receive(TURN);
            if (turn == FOLLOWS) {
                return;
            }
            CheatingException.unless(turn == WAITING, "the peer says neither that its cut follows nor that it waits");
        }
        throw new PeerException("the peer never opened its cut");
    }

    @Override
    public void close() {
        if (checks) {
            hangUps.endBatch();
        }
    }

    private void send(Step step, int number) {
        try (Arena arena = environment.toolkit().arena()) {
            environment.channel().send(step, arena.copyOf(number));
        }
    }

    private int receive(Step step) {
        try (Arena arena = environment.toolkit().arena()) {
            return environment
                    .channel()
                    .receive(step, arena.take(Integer.BYTES))
                    .getInt(0);
        }
    }
}
