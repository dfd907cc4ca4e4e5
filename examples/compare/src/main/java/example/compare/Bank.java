package example.compare;

import io.garblekit.Party;
import io.garblekit.Values;
import io.garblekit.channel.netty.NettyNetwork;

/** Answers one credit check. */
public final class Bank {
    private Bank() {}

    public static void main(String[] arguments) {
        String keys = arguments[0];
        long limit = CreditCheck.readSecret();
        try (NettyNetwork network = NettyNetwork.builder("bank")
                        .tls(Keys.own(keys, "bank"))
                        .listen(CreditCheck.bankAddress(arguments[1]))
                        .accept("shop", Keys.certificate(keys, "shop"))
                        .start();
                Party bank = CreditCheck.job().join("bank", network)) {
            bank.compute(Values.of("limit", limit));
        }
    }
}
