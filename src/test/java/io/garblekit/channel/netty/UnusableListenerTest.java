package io.garblekit.channel.netty;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.tls.Credentials;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class UnusableListenerTest {
    @Test
    void aListenerWithoutAUsableKeyIsNotSaidToHaveRefusedUs() throws Exception {
        SSLContext withoutAKey = SSLContext.getInstance("TLS");
        withoutAKey.init(null, null, null);
        Credentials shop = Credentials.generate("shop", Duration.ofDays(1));
        try (NettyNetwork listening = NettyNetwork.builder("bank")
                        .tls(withoutAKey)
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .accept("shop", shop.certificate())
                        .start();
                NettyNetwork dialling = NettyNetwork.builder("shop")
                        .tls(shop)
                        .dial(
                                "bank",
                                listening.address(),
                                Credentials.generate("bank", Duration.ofDays(1)).certificate())
                        .start()) {
            assertThatThrownBy(() -> dialling.connect("shop", "bank"))
                    .hasMessageContaining("its own certificate or key may be unusable")
                    .hasMessageNotContaining("refused our");
        }
    }
}
