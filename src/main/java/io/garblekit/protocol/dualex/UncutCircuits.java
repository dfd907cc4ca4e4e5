package io.garblekit.protocol.dualex;

import io.garblekit.concurrent.Resources;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.spi.Environment;
import java.util.List;

/** What a party holds for every circuit of a batch, until that circuit is checked or dealt to a bucket. */
record UncutCircuits(SentBundles sent, ReceivedBundles received, SentOts sentOts, ReceivedOts receivedOts)
        implements AutoCloseable {
    static UncutCircuits create(Environment environment, Batch batch) {
        SentBundles sent = new SentBundles(environment, batch.own());
        return new UncutCircuits(
                sent,
                new ReceivedBundles(environment, batch.peers()),
                new SentOts(environment, batch),
                new ReceivedOts(environment, batch, sent));
    }

    @Override
    public void close() {
        Resources.closeAll(List.of(sent, received, sentOts, receivedOts));
    }
}
