package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.concurrent.Threads;
import io.garblekit.testing.Both;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.OpenSsl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A company's own keys and certificates, in a job file. */
class CertificatesTest {
    private static final String BY_AUTHORITY =
            " --set parties.alice.authority=FOLDER/root.crt --set parties.alice.certified-name=alice.test"
                    + " --set parties.bob.authority=FOLDER/root.crt --set parties.bob.certified-name=bob.test";

    @TempDir
    Path folder;

    private OpenSsl openssl;

    @BeforeEach
    void writeAJob() {
        openssl = new OpenSsl(folder);
        Ran.inProcess("init " + folder + " --protocol yao --circuit adder:8 --port " + Loopback.quietPort())
                .output();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RSA",
                "RSA-PSS",
                "ED25519",
                "ED448",
                "EC -pkeyopt ec_paramgen_curve:P-384",
                "EC -pkeyopt ec_paramgen_curve:P-521"
            })
    void everyKindOfKeyThatTlsHasWorks(String algorithm) {
        openssl.selfSigned("alice", algorithm);
        openssl.selfSigned("bob", algorithm);
        assertTheyCompute("", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"secp256k1", "brainpoolP256r1"})
    void aCurveThatTlsLacksIsNamed(String curve) {
        openssl.selfSigned("bob", "EC -pkeyopt ec_paramgen_curve:" + curve);
        bob("").assertFailed(2, "of the kind " + curve + ", with which");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pkcs8 -topk8 -in bob.key -out locked.pem", "pkcs8 -topk8 -scrypt -in bob.key -out locked.pem",
                "ec -aes256 -in bob.key -out locked.pem", "pkcs12 -export -inkey bob.key -in bob.crt -out locked.p12"
            })
    void anEncryptedKeyOpensOnlyWithItsPassword(String command) throws IOException {
        openssl.selfSigned("bob", OpenSsl.P256);
        openssl.run(command + " -passout pass:sesame-12");
        String key = " --key FOLDER/" + command.substring(command.indexOf("locked"));
        String withPassword = key + " --set parties.bob.key-password-file=FOLDER/password";
        bob(key).assertFailed(2, "no password was given; a job reads it from GARBLEKIT_KEY_PASSWORD");

        Files.writeString(folder.resolve("password"), "sesame-12 \n");
        Ran wrong = bob(withPassword);
        wrong.assertFailed(2, "the password does not open the key");
        assertThat(wrong.err()).contains("a space at its start or end").doesNotContain("sesame");

        Files.writeString(folder.resolve("password"), "\uFEFFsesame-12\r\n");
        assertTheyCompute("", withPassword);
    }

    @Test
    void eachCertificateOfAFileIsTrusted() {
        openssl.selfSigned("next", OpenSsl.P256);
        openssl.join("bob.crt", "bob.crt", "next.crt");
        assertTheyCompute("", "");
        assertTheyCompute("", " --key FOLDER/next.key");
    }

    @Test
    void theAuthorityInAPinnedChainCannotPassForItsHolder() {
        certifyBoth();
        openssl.join("impostor.crt", "issuing.crt");
        assertTheyCompute("", "");
        assertBobIsRefused(
                "",
                " --key FOLDER/issuing.key --set parties.bob.certificate=FOLDER/impostor.crt",
                "check what it trusts for bob");
    }

    @Test
    void norCanAnAuthorityThatIsLeftOverFromAnEarlierChain() {
        openssl.selfSigned("root", OpenSsl.P256);
        openssl.issue("issuing", "root");
        openssl.join("bob.crt", "bob.crt", "issuing.crt");
        assertBobIsRefused(
                "",
                " --key FOLDER/issuing.key --set parties.bob.certificate=FOLDER/issuing.crt",
                "check what it trusts for bob");
    }

    @Test
    void anAuthorityVouchesForOneNameWhateverTheOrderOfTheChain() {
        certifyBoth();
        assertTheyCompute(BY_AUTHORITY, BY_AUTHORITY);

        openssl.issue("bob", "root", "subjectAltName=DNS:carol.test");
        assertBobIsRefused(BY_AUTHORITY, BY_AUTHORITY, "check what it trusts for bob");

        openssl.selfSigned("foreign", OpenSsl.P256);
        openssl.issue("other", "foreign");
        openssl.issue("bob", "other", "subjectAltName=DNS:bob.test");
        openssl.join("bob.crt", "bob.crt", "other.crt", "foreign.crt");
        assertBobIsRefused(BY_AUTHORITY, BY_AUTHORITY, "check what it trusts for bob");
    }

    @Test
    void aCertificateForServersOnlyIsToldWhyItCannotDial() {
        certifyBoth();
        openssl.issue("bob", "root", "subjectAltName=DNS:bob.test", "extendedKeyUsage=serverAuth");
        assertBobIsRefused(BY_AUTHORITY, BY_AUTHORITY, "lacks clientAuth");
    }

    @Test
    void anAuthorityNeedsAName() {
        bob(" --set parties.alice.authority=FOLDER/alice.crt")
                .assertFailed(2, "needs both authority and certified-name");
    }

    /** Alice's chain is in order, and Bob's is the wrong way round. */
    private void certifyBoth() {
        openssl.selfSigned("root", OpenSsl.P256);
        openssl.issue("issuing", "root");
        openssl.issue("alice", "issuing", "subjectAltName=DNS:alice.test");
        openssl.issue("bob", "issuing", "subjectAltName=DNS:bob.test");
        openssl.join("alice.crt", "alice.crt", "issuing.crt");
        openssl.join("bob.crt", "root.crt", "issuing.crt", "bob.crt");
    }

    private void assertTheyCompute(String alices, String bobs) {
        Both<Ran, Ran> run = Both.run(() -> alice(alices), () -> bob(bobs));
        assertThat(run.second().get().output()).isEqualTo("sum = 7");
        assertThat(run.first().get().status()).isZero();
    }

    /** Alice goes on waiting for the real Bob, so she is interrupted. */
    private void assertBobIsRefused(String alices, String bobs, String advice) {
        Thread alice = new Thread(() -> alice(alices));
        alice.start();
        try {
            Ran refused = bob(bobs);
            refused.assertFailed(3, "it refused our certificate");
            assertThat(refused.err()).contains(advice);
        } finally {
            Threads.stop(alice);
        }
    }

    private Ran alice(String flags) {
        return run("alice --input a=3" + flags);
    }

    private Ran bob(String flags) {
        return run("bob --input b=4" + flags);
    }

    private Ran run(String flags) {
        return Ran.inProcess(("run FOLDER/job.toml --party " + flags).replace("FOLDER", folder.toString()));
    }
}
