package io.garblekit.channel.tls;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The TLS for each new connection, made anew whenever this party's credentials or a peer's identity have changed. It is thread-safe. */
@Internal
public final class RenewedTls {
    private static final Logger LOG = LoggerFactory.getLogger(RenewedTls.class);

    /** {@code own} is empty where the application's context has the key. */
    private record Parts(Optional<Credentials> own, Map<String, PeerIdentity> peers) {
        Parts withPeer(String name, PeerIdentity identity) {
            Map<String, PeerIdentity> changed = new LinkedHashMap<>(peers);
            changed.put(name, identity);
            return new Parts(own, changed);
        }
    }

    private final Supplier<Parts> source;
    private final Function<Parts, MutualTls> maker;

    // The monitor guards these.
    private Parts lastSeen;
    private Parts inUse;
    private MutualTls tls;

    private RenewedTls(
            Supplier<Optional<Credentials>> own,
            Map<String, Supplier<PeerIdentity>> peers,
            Function<Parts, MutualTls> maker) {
        Map<String, Supplier<PeerIdentity>> fixed = new LinkedHashMap<>(peers);
        this.source = () -> {
            Map<String, PeerIdentity> identities = new LinkedHashMap<>();
            fixed.forEach((name, identity) -> identities.put(name, identity.get()));
            return new Parts(own.get(), identities);
        };
        this.maker = maker;
        this.lastSeen = source.get();
        this.inUse = lastSeen;
        this.tls = maker.apply(inUse);
    }

    public static RenewedTls of(
            Supplier<Credentials> own, Map<String, Supplier<PeerIdentity>> peers, MutualTls.Provider provider) {
        return new RenewedTls(
                () -> Optional.of(own.get()),
                peers,
                parts -> MutualTls.of(parts.own().orElseThrow(), parts.peers(), provider));
    }

    public static RenewedTls of(SSLContext context, Map<String, Supplier<PeerIdentity>> peers) {
        return new RenewedTls(Optional::empty, peers, parts -> MutualTls.of(context, parts.peers()));
    }

    public synchronized MutualTls current() {
        Parts read = source.get();
        Parts now = new Parts(
                read.own().map(own -> own.orWhileInvalid(lastSeen.own().orElseThrow())), read.peers());
        if (!now.equals(lastSeen)) {
            lastSeen = now;
            if (!tryToUse(now)) {
                // One wrong file must not hold up the others, which may be withdrawing trust.
                now.peers().forEach((name, identity) -> tryToUse(inUse.withPeer(name, identity)));
                tryToUse(new Parts(now.own(), inUse.peers()));
            }
        }
        return tls;
    }

    private boolean tryToUse(Parts parts) {
        try {
            if (!parts.equals(inUse)) {
                tls = maker.apply(parts);
                inUse = parts;
            }
            return true;
        } catch (InvalidInputException e) {
            LOG.warn("Keeping an earlier certificate: {}", e.getMessage());
            return false;
        }
    }
}
