package example.compare;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;

/** What both services have in common. */
final class CreditCheck {
    private CreditCheck() {}

    static Job job() {
        CircuitBuilder builder = new CircuitBuilder();
        UInt limit = builder.unsigned("limit", 32);
        UInt price = builder.unsigned("price", 32);
        return Job.builder()
                .protocol(Protocols.lindellRiva())
                .circuit(builder.output("covered", limit.atLeast(price)).build())
                .parties("bank", "shop")
                .input("limit", "bank")
                .input("price", "shop")
                .output("covered", "shop")
                .build();
    }

    static InetSocketAddress bankAddress(String port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    }

    /** From standard input, since other users of a machine can read command lines. */
    static long readSecret() {
        return new Scanner(System.in, StandardCharsets.UTF_8).nextLong();
    }
}
