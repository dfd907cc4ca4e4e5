package io.garblekit.sql.plan;

import io.garblekit.circuit.Port;
import java.util.List;
import java.util.Map;

/**
 * What the parties agree on besides the query's text.
 *
 * @param parties in the order of the protocol's roles
 * @param security hashed keys collide with probability 2^-security at most
 * @param tellsAll whether the parties that get no result learn if a check has failed
 * @param streams whether the protocol gains by a result that leaves as it is made
 * @param rows the size of each table that is used, by its name
 */
public record QueryTerms(
        List<String> parties,
        List<String> recipients,
        int security,
        boolean tellsAll,
        boolean streams,
        Map<String, Integer> rows) {
    public String outputOf(String party) {
        return "role" + parties.indexOf(party);
    }

    public String sealInputOf(String party) {
        return outputOf(party) + "-seal";
    }

    /** Returns who gives or gets a port. Their names start alike, and so sort in the order of the roles. */
    public String partyOf(Port port) {
        return parties.stream()
                .filter(party -> port.name().startsWith(outputOf(party)))
                .findFirst()
                .orElseThrow();
    }
}
