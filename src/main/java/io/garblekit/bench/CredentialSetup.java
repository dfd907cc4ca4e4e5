package io.garblekit.bench;

import io.garblekit.concurrent.Resources;
import io.garblekit.config.Settings;
import io.garblekit.io.PrivateFiles;
import io.garblekit.program.CredentialTrial;
import io.garblekit.program.Terminal;
import io.garblekit.security.JdkCrypto;
import io.garblekit.service.credentials.CredentialClient;
import io.garblekit.service.credentials.CredentialJob;
import io.garblekit.service.credentials.Front;
import io.garblekit.service.credentials.Share;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The three credential servers in this JVM, and a client that checks every answer against the JDK's AES. */
final class CredentialSetup {
    private static final int HASH_BYTES = 32;

    private final Front front;
    private final CredentialClient client;
    private final SecretKeySpec key;

    CredentialSetup(Settings settings, Resources resources) {
        CredentialTrial files =
                CredentialTrial.in(resources.add(TemporaryFolder.create()).path());
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Terminal quiet = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false);
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        this.front = files.start(resources, quiet, settings, Integer.MAX_VALUE, anyPort);
        this.client =
                new CredentialClient(CredentialTrial.uriOf(front), PrivateFiles.read(files.tokenFile(), "the token"));
        byte[] whole = Share.read(files.shareOf(settings.parties().get(0))).exportSecret();
        byte[] second = Share.read(files.shareOf(settings.parties().get(1))).exportSecret();
        IntStream.range(0, whole.length).forEach(i -> whole[i] ^= second[i]);
        this.key = new SecretKeySpec(whole, "AES");
        CredentialTrial.awaitReady(front, () -> false);
    }

    Front front() {
        return front;
    }

    void awaitFullPool() {
        CredentialTrial.awaitReady(front, () -> false);
        int nearlyFull = Front.USUAL_SIZES.high() - Front.USUAL_SIZES.batch();
        while (front.pool().status().prepared() <= nearlyFull
                && front.pool().failure().isEmpty()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        // What was stored last is still being read ahead.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
    }

    /** Encrypts, verifies a right hash, or verifies a wrong one, by turns. */
    void request(int number, Latencies latencies) {
        String user = "user " + number;
        byte[] hash = new byte[HASH_BYTES];
        ThreadLocalRandom.current().nextBytes(hash);
        byte[] expected = aes(CredentialJob.blockOf(user, hash));
        boolean right = number % 3 != 2;
        hash[0] ^= (byte) (right ? 0 : 1);
        Benchmark.requireCorrect(latencies.time(
                number,
                () -> number % 3 == 0
                        ? Arrays.equals(client.encrypt(user, hash), expected)
                        : client.verify(user, hash, expected) == right));
    }

    private byte[] aes(byte[] block) {
        return JdkCrypto.call("run AES", () -> {
            // One block, so CBC from zeros is the bare cipher.
            Cipher cipher = Cipher.getInstance("AES/CBC/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[block.length]));
            return cipher.doFinal(block);
        });
    }
}
