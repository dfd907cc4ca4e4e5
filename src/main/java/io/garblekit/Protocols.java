package io.garblekit;

import io.garblekit.protocol.lindellriva.LindellRiva;
import io.garblekit.protocol.yao.Yao;

/** The protocols, with their default settings. The first party of a job garbles, and the second evaluates. */
public final class Protocols {
    private Protocols() {}

    /** Secure against a malicious party. */
    public static LindellRiva lindellRiva() {
        return new LindellRiva();
    }

    /** Secure only against a party that follows the protocol. */
    public static Yao yao() {
        return new Yao();
    }
}
