package io.garblekit;

import io.garblekit.annotation.Internal;
import io.garblekit.protocol.authenticated.Authenticated;
import io.garblekit.protocol.dualex.DualEx;
import io.garblekit.protocol.lego.Lego;
import io.garblekit.protocol.lindellriva.LindellRiva;
import io.garblekit.protocol.shelatshen.ShelatShen;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.protocol.yao.Yao;
import java.util.List;
import java.util.Optional;

/** The protocols, with their default settings. Unless both do both, the last party of a job evaluates, and the others garble. */
public final class Protocols {
    private Protocols() {}

    /** Returns every protocol that a job file can name, with the default one first. A new protocol is added here. */
    @Internal
    public static List<ProtocolDescriptor> all() {
        return List.of(lindellRiva(), authenticated(), shelatShen(), dualEx(), lego(), threeParty(), yao());
    }

    @Internal
    public static Optional<ProtocolDescriptor> named(String name) {
        return all().stream().filter(protocol -> protocol.name().equals(name)).findFirst();
    }

    /** Returns the default protocol, which prepares batches and is secure against a malicious party. */
    public static LindellRiva lindellRiva() {
        return new LindellRiva();
    }

    /** Returns authenticated garbling, which is secure against a malicious party, and sends least for a large circuit. */
    public static Authenticated authenticated() {
        return new Authenticated();
    }

    /** Returns dual execution, which is secure against a malicious party. Both parties garble, and the online phase is light. */
    public static DualEx dualEx() {
        return new DualEx();
    }

    /** Returns LEGO, which is secure against a malicious party. It prepares before the circuit is known, and can keep state hidden. */
    public static Lego lego() {
        return new Lego();
    }

    /** Returns the protocol that prepares nothing, and streams circuits of any size. It is secure against a malicious party. */
    public static ShelatShen shelatShen() {
        return new ShelatShen();
    }

    /** Returns the protocol for three parties, which is secure if at most one cheats. It costs about as much as {@link #yao}. */
    public static ThreeParty threeParty() {
        return new ThreeParty();
    }

    /** Returns Yao's protocol, which is secure only against a party that follows the protocol. */
    public static Yao yao() {
        return new Yao();
    }
}
