package io.garblekit.protocol.dualex;

import io.garblekit.protocol.Environment;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SentBundles;

/** What a party holds for every circuit of a batch, until that circuit is checked or dealt to a bucket. */
record Holdings(SentBundles sent, ReceivedBundles received, SentOts sentOts, ReceivedOts receivedOts)
        implements AutoCloseable {
    static Holdings create(Environment environment, Batch batch) {
        SentBundles sent = new SentBundles(environment, batch.own());
        return new Holdings(
                sent,
                new ReceivedBundles(environment, batch.peers()),
                new SentOts(environment, batch),
                new ReceivedOts(environment, batch, sent));
    }

    @Override
    public void close() {
        sent.close();
        received.close();
        sentOts.close();
        receivedOts.close();
    }
}
