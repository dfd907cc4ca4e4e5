package io.garblekit.channel;

import io.garblekit.security.CheatingException;

/**
 * How many bytes of data each side has from the other. A finished write says nothing of that, since sockets and relays hold
 * megabytes. So the receiver reports its total in receipts. The connection's lock guards it.
 */
final class Deliveries {
    private long sent;
    private long confirmed;
    private long arrived;
    private long reported;
    private long lastReport = System.nanoTime();
    private boolean requested;

    void onSent(int bytes) {
        sent += bytes;
    }

    /** Returns how many more bytes the peer has than was known. Receipts from different threads may overtake each other. */
    int onReceipt(int totalModulo32Bits) {
        int more = Math.max(0, totalModulo32Bits - (int) confirmed);
        CheatingException.unless(more <= sent - confirmed, "the peer confirmed more than was sent");
        confirmed += more;
        return more;
    }

    boolean peerHasAll() {
        return confirmed == sent;
    }

    void onArrived(int bytes) {
        arrived += bytes;
    }

    void onRequest() {
        requested = true;
    }

    /** Returns whether a receipt would tell the peer anything new. */
    boolean hasNews() {
        return arrived > reported;
    }

    /** Returns whether a receipt is worth a write of its own. */
    boolean isReceiptDue() {
        return requested || ProgressClock.isReportDue(arrived - reported, lastReport);
    }

    Frame takeReceipt() {
        requested = false;
        reported = arrived;
        lastReport = System.nanoTime();
        return new Frame(Frame.RECEIPT, 0, (int) arrived);
    }
}
