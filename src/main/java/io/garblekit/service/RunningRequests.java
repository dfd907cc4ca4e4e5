package io.garblekit.service;

import io.garblekit.concurrent.Waiting;
import io.garblekit.security.PeerException;
import java.time.Duration;

/** Counts a server's running requests, and lets no more start once it is shut. */
final class RunningRequests {
    private int running;
    private boolean shut;

    /** A request that comes too late is held until its thread is stopped: ending its connection now would end others too. */
    synchronized void enter() throws InterruptedException {
        while (shut) {
            wait();
        }
        running++;
    }

    synchronized void leave() {
        if (--running == 0 && shut) {
            notifyAll();
        }
    }

    synchronized boolean isOpen() {
        return !shut;
    }

    /** Returns whether all running requests ended in time. */
    synchronized boolean shutAndAwait(Duration limit) {
        shut = true;
        try {
            Waiting.until(this, () -> running == 0, limit);
        } catch (PeerException interrupted) {
            // The server goes on to end the requests, which is what an interruption asks for.
        }
        return running == 0;
    }
}
