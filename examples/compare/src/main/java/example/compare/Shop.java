package example.compare;

import io.garblekit.Party;
import io.garblekit.Values;
import io.garblekit.channel.netty.NettyNetwork;

/** Asks for one credit check. */
public final class Shop {
    private Shop() {}

    public static void main(String[] arguments) {
        String keys = arguments[0];
        long price = CreditCheck.readSecret();
        try (NettyNetwork network = NettyNetwork.builder("shop")
                        .tls(Keys.own(keys, "shop"))
                        .dial("bank", CreditCheck.bankAddress(arguments[1]), Keys.certificate(keys, "bank"))
                        .start();
                Party shop = CreditCheck.job().join("shop", network)) {
            boolean covered =
                    shop.compute(Values.of("price", price)).number("covered").testBit(0);
            System.out.println(covered ? "The limit covers the price." : "The price is over the limit.");
        }
    }
}
