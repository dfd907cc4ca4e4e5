package example.hmac;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.library.Circuits;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;

/** Plays both parties. For two machines, give each a NettyNetwork, as the compare example does. */
public final class SplitHmac {
    /** HMAC pads a key with zeros, so 32 bytes stand for the test vector's 20. */
    private static final byte[] KEY = Arrays.copyOf(HexFormat.of().parseHex("0b".repeat(20)), 32);

    private SplitHmac() {}

    public static void main(String[] arguments) {
        byte[] message = arguments[0].getBytes(StandardCharsets.UTF_8);
        byte[] vaultShare = new byte[KEY.length];
        new SecureRandom().nextBytes(vaultShare);
        byte[] signerShare = xor(KEY, vaultShare);

        Job job = Job.builder()
                .protocol(Protocols.lindellRiva())
                .circuit(Circuits.hmacSha256Split(message.length))
                .parties("vault", "signer")
                .input("key1", "vault")
                .input("key2", "signer")
                .input("message", "signer")
                .output("tag", "signer")
                .build();
        try (Network network = new InMemoryNetwork()) {
            CompletableFuture<Party> joining = job.joinAsync("vault", network, PartyOptions.defaults());
            try (Party signer = job.join("signer", network);
                    Party vault = joining.join()) {
                CompletableFuture<Outputs> vaultSide = vault.computeAsync(Values.of("key1", vaultShare));
                Outputs outputs = signer.compute(Values.of("key2", signerShare).and("message", message));
                vaultSide.join();
                System.out.println(HexFormat.of().formatHex(outputs.bytes("tag")));
            }
        }
    }

    private static byte[] xor(byte[] a, byte[] b) {
        byte[] sum = new byte[a.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = (byte) (a[i] ^ b[i]);
        }
        return sum;
    }
}
