package io.garblekit.testing;

import static io.garblekit.kernel.jni.InstructionSet.SHA;
import static io.garblekit.kernel.jni.InstructionSet.VAES;
import static io.garblekit.kernel.jni.InstructionSet.VAES512;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.jni.InstructionSet;
import io.garblekit.kernel.jni.NativeKernel;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.memory.Bits;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.security.Malicious;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Known answers, and the optional folder of public circuits beside the checkout. */
public final class Fixtures {
    // FIPS 197, appendix C.1.
    public static final String KEY = "000102030405060708090a0b0c0d0e0f";
    public static final String BLOCK = "00112233445566778899aabbccddeeff";
    public static final String CIPHERTEXT = "69c4e0d86a7b0430d8cdb78070b4c55a";

    public static final Circuit AES = Circuits.aes128();

    private Fixtures() {}

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    /** The ones and zeros of the text, in wire order. */
    public static Bits bits(String digits) {
        String joined = digits.replaceAll("[^01]", "");
        return Bits.of(joined.length(), i -> joined.charAt(i) - '0');
    }

    public static Outputs evaluate(Circuit circuit, Values values) {
        return new Outputs(circuit.outputs(), circuit.evaluate(values.toWires(circuit.inputs(), "the test")));
    }

    public static byte[] jdkAes(byte[] key, byte[] block) {
        try {
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
            return cipher.doFinal(block);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    /** Skips the test if the file is not there. */
    public static Path shared(String name) {
        Path file = Path.of("..", "shared", name).toAbsolutePath().normalize();
        assumeTrue(Files.exists(file), "needs ../shared/" + name);
        return file;
    }

    /** The rows of a shared table, without its heading. */
    public static List<String[]> sharedRows(String name) throws IOException {
        return Files.readAllLines(shared(name)).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
    }

    /** Skips the test where no native library is built; where one is, it must load. */
    public static void assumeNative() {
        assumeTrue(Boolean.getBoolean("all.platforms")
                || (System.getProperty("os.name").matches("Linux|Mac.*")
                        && System.getProperty("os.arch").matches("amd64|x86_64|aarch64")));
        assertThat(Backend.diagnose().nativeKernel())
                .as(Backend.diagnose().reason())
                .isPresent();
    }

    /** The portable one, and the native one on each path that this machine has. */
    public static List<Kernel> kernels() {
        List<Kernel> kernels = new ArrayList<>(List.of(PortableKernel.create()));
        if (Backend.diagnose().nativeKernel().isPresent()) {
            Stream.of(
                            Set.of(InstructionSet.AES),
                            Set.of(InstructionSet.AES, SHA),
                            Set.of(InstructionSet.AES, VAES),
                            Set.of(InstructionSet.AES, VAES, VAES512))
                    .filter(NativeKernel.supported()::containsAll)
                    .forEach(features -> kernels.add(ExactBuffers.whenSanitizing(NativeKernel.create(features))));
        }
        return kernels;
    }

    /** By its name. Skips the test where it needs libOTe, unless the build has just made the adapter. */
    public static OtExtension<Malicious> maliciousOt(String name) {
        if (!name.startsWith("libote")) {
            return name.equals("kos") ? OtExtensions.kos() : OtExtensions.softSpoken();
        }
        assumeTrue(
                Boolean.getBoolean("libote.built")
                        || OtExtensions.libOteObstacle().isEmpty(),
                "needs libOTe");
        return name.equals("libote-silent") ? OtExtensions.libOteSilent() : OtExtensions.libOteSoftSpoken();
    }

    /** The limit is a safety net against hangs. */
    public static ConditionFactory soon() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1));
    }

    public static List<Path> filesIn(Path folder, String suffix) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes the second folder what the first is now. */
    public static Path copyFolder(Path from, Path to) throws IOException {
        for (Path old : filesIn(Files.createDirectories(to), "")) {
            Files.delete(old);
        }
        for (Path file : filesIn(from, "")) {
            try {
                Files.copy(file, to.resolve(file.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
            } catch (NoSuchFileException removedMeanwhile) {
                // The folder may be that of an open store.
            }
        }
        return to;
    }

    public static void flipBit(Path file, long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[Math.floorMod(offset, bytes.length)] ^= 1;
        Files.write(file, bytes);
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
