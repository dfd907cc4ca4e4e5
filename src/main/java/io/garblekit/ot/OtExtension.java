package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.SemiHonest;

/** Makes any number of OTs from 128 base OTs. L says whom it is secure against. */
public interface OtExtension<L extends SemiHonest> {
    /** The most OTs of one call to {@code extend}. */
    int MAX_BATCH = 1 << 24;

    /** Parties compare this before they start. */
    String name();

    /** Refuses a statistical security that its check cannot give. */
    default void requireSecurity(int bits) {}

    /** Runs the base OTs with a peer that calls {@link #receiver}. */
    OtSender sender(Channel channel, Toolkit toolkit, Domain domain);

    OtReceiver receiver(Channel channel, Toolkit toolkit, Domain domain);
}
