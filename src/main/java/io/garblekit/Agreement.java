package io.garblekit;

import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Protocol;
import io.garblekit.store.Binding;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the handshake has settled.
 *
 * @param stances by role
 */
record Agreement(Peers peers, Domain domain, List<Stance> stances) {
    Agreement {
        requireOneClient(stances);
        requireOneEpoch(peers, stances);
        requireStoresAllRound(peers, stances);
        rowsOf(peers, domain, stances);
    }

    RowClaim.Agreed rows() {
        return rowsOf(peers, domain, stances);
    }

    boolean allClaimRows() {
        return stances.stream().allMatch(stance -> stance.rows().isPresent());
    }

    boolean serves() {
        return stances.get(peers.role()).serves();
    }

    /** Whether this party is the client of servers. */
    boolean isServed() {
        return !serves() && stances.stream().anyMatch(Stance::serves);
    }

    boolean refills() {
        return stances.stream().anyMatch(stance -> stance.purpose() == Stance.Purpose.REFILLS);
    }

    /** Whether all parties keep their preprocessing in stores. */
    boolean isDurable() {
        return peers.protocol().preprocesses() && stances.stream().allMatch(Stance::hasStore);
    }

    Binding binding() {
        return new Binding(
                peers.protocol().name(),
                storedTerms(peers.protocol(), peers.parties(), peers.ownName()),
                peers.names(),
                stances.stream().map(Stance::store).toList(),
                epochs(stances).findFirst().orElse(""));
    }

    /** Part of the stored format: with another digest, a store would not find its batches. */
    static String storedTerms(Protocol protocol, List<String> parties, String self) {
        Terms terms = new Terms().add("protocol", protocol.name());
        new TreeMap<>(protocol.parameters()).forEach(terms::add);
        return terms.add("parties", parties).add("self", self).digest();
    }

    private static RowClaim.Agreed rowsOf(Peers peers, Domain domain, List<Stance> stances) {
        Map<String, RowClaim> claims = new LinkedHashMap<>();
        IntStream.range(0, stances.size())
                .forEach(role -> stances.get(role)
                        .rows()
                        .ifPresent(claim -> claims.put(peers.parties().get(role), claim)));
        RowClaim.Agreed agreed = RowClaim.agree(
                claims, HexFormat.of().formatHex(domain.child("run").tag()));
        boolean withProgram = stances.stream().anyMatch(stance -> stance.rows().isEmpty() && !stance.serves());
        if (withProgram && agreed.start() > 0) {
            throw new Terms.Mismatch("a run can resume only with the runner or a server as its peer");
        }
        if (withProgram && agreed.pairing() == RowClaim.Pairing.BY_COLUMN) {
            throw new Terms.Mismatch("rows can be paired by a column only with the runner or a server as the peer");
        }
        return agreed;
    }

    private static Stream<String> epochs(List<Stance> stances) {
        return stances.stream()
                .map(Stance::epoch)
                .filter(epoch -> !epoch.isEmpty())
                .distinct();
    }

    private static void requireOneClient(List<Stance> stances) {
        long servers = stances.stream().filter(Stance::serves).count();
        if (servers > 0 && servers != stances.size() - 1) {
            throw new Terms.Mismatch(
                    "if any party serves, then all but one must; here " + servers + " of " + stances.size() + " do");
        }
    }

    private static void requireOneEpoch(Peers peers, List<Stance> stances) {
        if (epochs(stances).count() > 1) {
            throw new Terms.Mismatch("the parties differ in epoch: "
                    + IntStream.range(0, stances.size())
                            .filter(role -> !stances.get(role).epoch().isEmpty())
                            .mapToObj(role -> peers.parties().get(role) + " has "
                                    + stances.get(role).epoch())
                            .collect(Collectors.joining(", and ")));
        }
    }

    /** A server has a store anyway, for its bans and budgets. Anyone else who brings one expects it to be used. */
    private static void requireStoresAllRound(Peers peers, List<Stance> stances) {
        boolean expected = peers.protocol().preprocesses()
                && stances.stream().anyMatch(stance -> stance.hasStore() && !stance.serves());
        for (int role = 0; expected && role < stances.size(); role++) {
            if (!stances.get(role).hasStore()) {
                throw new Terms.Mismatch(peers.parties().get(role)
                        + " has no store, and its peer has; either all parties use one, or none");
            }
        }
    }
}
