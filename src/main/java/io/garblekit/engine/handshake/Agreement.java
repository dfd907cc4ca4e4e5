package io.garblekit.engine.handshake;

import io.garblekit.primitive.Domain;
import io.garblekit.store.Binding;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the handshake has settled, with each party's hello in the order of the roles. */
public record Agreement(Peers peers, Domain domain, List<PeerHello> hellos) {
    public Agreement {
        requireOneClient(hellos);
        requireOneEpoch(peers, hellos);
        requireStoresAllRound(peers, hellos);
        rowsOf(peers, domain, hellos);
    }

    public RowClaim.Agreed rows() {
        return rowsOf(peers, domain, hellos);
    }

    public boolean allClaimRows() {
        return hellos.stream().allMatch(hello -> hello.rows().isPresent());
    }

    public boolean serves() {
        return hellos.get(peers.role()).serves();
    }

    /** Returns whether this party is the client of servers. */
    public boolean isServed() {
        return !serves() && hellos.stream().anyMatch(PeerHello::serves);
    }

    public boolean refills() {
        return hellos.stream().anyMatch(hello -> hello.purpose() == PeerHello.Purpose.REFILLS);
    }

    /** Returns whether all parties keep their preprocessing in stores. */
    public boolean isDurable() {
        return peers.protocol().preprocesses() && hellos.stream().allMatch(PeerHello::hasStore);
    }

    public Binding binding() {
        return new Binding(
                peers.protocol().name(),
                JobTerms.digestForStore(peers.protocol(), peers.parties(), peers.ownName()),
                peers.names(),
                hellos.stream().map(PeerHello::store).toList(),
                epochs(hellos).findFirst().orElse(""));
    }

    private static RowClaim.Agreed rowsOf(Peers peers, Domain domain, List<PeerHello> hellos) {
        Map<String, RowClaim> claims = new LinkedHashMap<>();
        IntStream.range(0, hellos.size())
                .forEach(role -> hellos.get(role)
                        .rows()
                        .ifPresent(claim -> claims.put(peers.parties().get(role), claim)));
        RowClaim.Agreed agreed = RowClaim.agree(
                claims, HexFormat.of().formatHex(domain.child("run").tag()));
        boolean withProgram = hellos.stream().anyMatch(hello -> hello.rows().isEmpty() && !hello.serves());
        if (withProgram && agreed.start() > 0) {
            throw new Terms.Mismatch("a run can resume only with the runner or a server as its peer");
        }
        if (withProgram && agreed.pairing() == RowClaim.Pairing.BY_COLUMN) {
            throw new Terms.Mismatch("rows can be paired by a column only with the runner or a server as the peer");
        }
        return agreed;
    }

    private static Stream<String> epochs(List<PeerHello> hellos) {
        return hellos.stream()
                .map(PeerHello::epoch)
                .filter(epoch -> !epoch.isEmpty())
                .distinct();
    }

    private static void requireOneClient(List<PeerHello> hellos) {
        long servers = hellos.stream().filter(PeerHello::serves).count();
        if (servers > 0 && servers != hellos.size() - 1) {
            throw new Terms.Mismatch(
                    "if any party serves, then all but one must; here " + servers + " of " + hellos.size() + " do");
        }
    }

    private static void requireOneEpoch(Peers peers, List<PeerHello> hellos) {
        if (epochs(hellos).count() > 1) {
            throw new Terms.Mismatch("the parties differ in epoch: "
                    + IntStream.range(0, hellos.size())
                            .filter(role -> !hellos.get(role).epoch().isEmpty())
                            .mapToObj(role -> peers.parties().get(role) + " has "
                                    + hellos.get(role).epoch())
                            .collect(Collectors.joining(", and ")));
        }
    }

    /** A server has a store anyway, for its bans and budgets. Anyone else who brings one expects it to be used. */
    private static void requireStoresAllRound(Peers peers, List<PeerHello> hellos) {
        boolean expected = peers.protocol().preprocesses()
                && hellos.stream().anyMatch(hello -> hello.hasStore() && !hello.serves());
        for (int role = 0; expected && role < hellos.size(); role++) {
            if (!hellos.get(role).hasStore()) {
                throw new Terms.Mismatch(peers.parties().get(role)
                        + " has no store, and its peer has; either all parties use one, or none");
            }
        }
    }
}
