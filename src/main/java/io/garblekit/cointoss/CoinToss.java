package io.garblekit.cointoss;

import io.garblekit.channel.Channel;
import io.garblekit.primitive.Domain;
import io.garblekit.security.SemiHonest;

/**
 * Two parties get the same bytes, which are random if either is honest. One of them learns the result first and can hang up, so
 * do not toss again after a failure. L says whom it is secure against.
 */
public interface CoinToss<L extends SemiHonest> {
    /** One party leads, and the other follows. Each toss needs a domain of its own, or it could be replayed in another. */
    byte[] lead(Channel channel, Domain domain, int bytes);

    byte[] follow(Channel channel, Domain domain, int bytes);
}
