package io.garblekit.channel;

/**
 * What one side may still send, as either side sees it. Each substream has a window of its own, so none can starve another. All
 * share an overdraft, so that one or two of them can fill a long link. The connection's lock guards it.
 */
final class Windows {
    private static final int FIRST_WINDOW = 8 << 20;
    private static final int OTHER_WINDOW = 2 * Channel.UNREAD_BYTES;

    private final int[] unacknowledged = new int[Channel.SUBSTREAMS];
    private int overdrawn;

    static int sizeOf(int substream) {
        return substream == 0 ? FIRST_WINDOW : OTHER_WINDOW;
    }

    boolean allow(int substream, int bytes) {
        return overdrawnAfter(substream, bytes) <= Channel.OVERDRAFT_BYTES;
    }

    int unacknowledged(int substream) {
        return unacknowledged[substream];
    }

    void take(int substream, int bytes) {
        overdrawn = overdrawnAfter(substream, bytes);
        unacknowledged[substream] += bytes;
    }

    void giveBack(int substream, int bytes) {
        take(substream, -bytes);
    }

    private int overdrawnAfter(int substream, int bytes) {
        int beyond = unacknowledged[substream] - sizeOf(substream);
        return overdrawn - Math.max(0, beyond) + Math.max(0, beyond + bytes);
    }
}
