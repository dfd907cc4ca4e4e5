package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;

/** An OT extension that hashes the correlated OTs of {@link SoftSpoken}. */
record SoftSpokenExtension(SoftSpoken correlated) implements OtExtension<Malicious> {
    @Override
    public String name() {
        return correlated.equals(SoftSpoken.DEFAULT) ? "softspoken" : "softspoken-" + correlated.k();
    }

    @Override
    public OtSender sender(Channel channel, Toolkit toolkit, Domain domain) {
        Seeds seeds = new Seeds(toolkit, domain, 0, false);
        Buffer delta = seeds.keep(Bits.random(Seeds.COLUMNS, toolkit.random()));
        SoftSpokenSender source = seeds.adopt(() -> correlated.sender(channel, toolkit, domain, delta));
        return new CorrelatedSender(toolkit, seeds, delta, (count, rows) -> source.extendChosen(rows));
    }

    @Override
    public OtReceiver receiver(Channel channel, Toolkit toolkit, Domain domain) {
        Seeds seeds = new Seeds(toolkit, domain, 0, false);
        SoftSpokenReceiver source = seeds.adopt(() -> correlated.receiver(channel, toolkit, domain));
        return new CorrelatedReceiver(toolkit, seeds, (count, choices, rows) -> source.extendChosen(choices, rows));
    }
}
