package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.Job;
import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The job of the service: the two garblers give the shares, and the front gives the block and alone learns the outputs. */
public final class CredentialJob {
    public static final String CIRCUIT = "aes128-split-checked";

    static final int BYTES = 16;
    static final String BLOCK = "block";
    static final String CIPHERTEXT = "ciphertext";
    static final String CHECK = "check";

    private static final int FRONT = 2;
    private static final String LABEL = "garblekit credential 1";

    private CredentialJob() {}

    /** Refuses any other job, since one that gave an output to a key server would still run. */
    public static Job require(Job job) {
        boolean fits = job.protocol().name().equals(ThreeParty.NAME)
                && job.circuit()
                        .compiled()
                        .digest()
                        .equals(Circuits.aes128SplitChecked().compiled().digest())
                && IntStream.rangeClosed(0, FRONT).allMatch(role -> playsItsPart(job, role));
        InvalidInputException.unless(
                fits,
                "this is not the credential service's job; write one with `garblekit init DIR"
                        + " --protocol three-party --circuit " + CIRCUIT + "`");
        return job;
    }

    public static String frontOf(Job job) {
        return job.parties().get(FRONT);
    }

    /** Refuses a party that is not a key server. */
    static String otherKeyServer(Job job, String party) {
        return job.parties().get(1 - keyServerRole(job, party));
    }

    /** Returns what is encrypted: SHA-256 of the label, the length of the user's id, the id and the hash, cut to 16 bytes. */
    public static byte[] blockOf(String user, byte[] hash) {
        if (user.isEmpty() || hash.length == 0 || !UTF_8.newEncoder().canEncode(user)) {
            // A lone surrogate would be encoded as '?', which is another user.
            throw new InvalidInputException("user and hash must not be empty, and the user must be valid Unicode");
        }
        byte[] id = user.getBytes(UTF_8);
        byte[] length = ByteBuffer.allocate(Integer.BYTES).putInt(id.length).array();
        MessageDigest sha256 = JdkCrypto.sha256();
        List.of(LABEL.getBytes(UTF_8), length, id, hash).forEach(sha256::update);
        return Arrays.copyOf(sha256.digest(), BYTES);
    }

    static String shareInputOf(Job job, String party) {
        return job.circuit().inputs().get(keyServerRole(job, party)).name();
    }

    private static int keyServerRole(Job job, String party) {
        return job.parties().indexOf(PartyNames.requireAmong(job.parties().subList(0, FRONT), party));
    }

    private static boolean playsItsPart(Job job, int role) {
        String party = job.parties().get(role);
        List<String> outputs = job.outputsOf(party).stream().map(Port::name).toList();
        return job.inputsOf(party).stream()
                        .map(Port::name)
                        .toList()
                        .equals(List.of(role == FRONT ? BLOCK : "key" + (role + 1)))
                && outputs.equals(role == FRONT ? List.of(CIPHERTEXT, CHECK) : List.of());
    }
}
