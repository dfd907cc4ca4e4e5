package io.garblekit.channel;

/** Counts runs of messages in one direction. It is not thread-safe. */
final class Flights {
    private int count;
    private boolean lastWasSend;
    private boolean paused;

    void note(boolean sending) {
        if (!paused && (count == 0 || sending != lastWasSend)) {
            count++;
            lastWasSend = sending;
        }
    }

    void pauseFor(int flights) {
        count += count > 0 && lastWasSend ? flights - 1 : flights;
        lastWasSend = false;
        paused = true;
    }

    void resume() {
        paused = false;
    }

    int take() {
        int taken = count;
        count = 0;
        return taken;
    }
}
