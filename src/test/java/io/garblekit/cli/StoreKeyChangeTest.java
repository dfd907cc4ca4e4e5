package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.service.credentials.CredentialJob;
import io.garblekit.store.StoreKey;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A refresh replaces each key server's store key. */
class StoreKeyChangeTest {
    @TempDir
    Path folder;

    private Path key;

    @BeforeEach
    void makeSharesAndBobsStore() {
        Ran.inProcess("init " + folder + " --port " + Loopback.quietPort() + " --protocol three-party --circuit "
                        + CredentialJob.CIRCUIT)
                .output();
        for (String party : List.of("alice", "bob")) {
            Ran.inProcess("credentials share " + folder.resolve(party + ".share"))
                    .output();
        }
        Ran.inProcess("store create " + folder.resolve("bob")).output();
        key = folder.resolve("alice.store-key");
    }

    @Test
    void aKeyThatGarblekitMadeIsOverwrittenInPlaceWhereverItIs() throws IOException {
        key = folder.resolve("keys/alice");
        onStore("create", key).output();
        Path old = Files.copy(key, folder.resolve("old-key"));
        Path sameFile = Files.createLink(folder.resolve("same file"), key);
        refreshBoth("").output();
        assertThat(Files.readString(sameFile)).isEqualTo(Files.readString(key)).isNotEqualTo(Files.readString(old));
        onStore("status", old).assertFailed(5, "not the key");
        refreshBoth("").output();
        onStore("status", key).output();
    }

    @Test
    void aKeyThatTheUserMadeIsLeftAloneAndNeedsAnotherFile() throws IOException {
        StoreKey.generate(key);
        String text = Files.readString(key);
        onStore("create", key).output();
        String share = Files.readString(folder.resolve("alice.share"));
        refresh("alice", "").assertFailed(2, "--new-store-key FILE");
        refresh("alice", " --new-store-key " + key).assertFailed(2, "present key");
        assertThat(folder.resolve("alice.share")).hasContent(share);

        Path next = folder.resolve("next-key");
        assertThat(refreshBoth(" --new-store-key " + next).err()).contains("--store-key " + next);
        assertThat(key).hasContent(text);
        onStore("status", key).assertFailed(5, "not the key");
        onStore("status", next).output();
    }

    @Test
    void ofAStoreOfFormatOneOnlyTheKeyAtTheDefaultPathCountsAsGarblekits() throws Exception {
        Path store = Files.createDirectory(folder.resolve("alice"));
        Files.writeString(store.resolve("store"), headerOfFormatOne(Fixtures.hex(Fixtures.KEY + Fixtures.KEY)));
        Files.writeString(key, Fixtures.KEY + Fixtures.KEY);
        Path usual = key;
        key = Files.copy(usual, folder.resolve("elsewhere"));
        refresh("alice", "").assertFailed(2, "--new-store-key FILE");
        key = usual;
        refreshBoth("").output();
        assertThat(Files.readString(key)).isNotEqualTo(Files.readString(folder.resolve("elsewhere")));
    }

    /** With a random id, since the anchors of earlier runs stay. */
    private static String headerOfFormatOne(byte[] master) throws GeneralSecurityException {
        String id = UUID.randomUUID().toString().replace("-", "");
        byte[] check = derive(derive(master, "store of format 1", Fixtures.hex(id)), "check", new byte[0]);
        return "garblekit store, format 1\nid " + id + "\ncheck "
                + HexFormat.of().formatHex(check) + "\n";
    }

    private static byte[] derive(byte[] parent, String purpose, byte[] salt) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(parent, "HmacSHA256"));
        mac.update((purpose + "\0").getBytes(StandardCharsets.UTF_8));
        return mac.doFinal(salt);
    }

    private Ran onStore(String command, Path keyFile) {
        return Ran.inProcess("store " + command + " " + folder.resolve("alice") + " --store-key " + keyFile);
    }

    /** Alice's result. */
    private Ran refreshBoth(String alicesFlags) {
        Both<Ran, Ran> both = Both.run(() -> refresh("alice", alicesFlags), () -> refresh("bob", ""));
        assertThat(both.second().get().output()).isEqualTo(both.first().get().output());
        return both.first().get();
    }

    private Ran refresh(String party, String flags) {
        return Ran.inProcess("credentials refresh " + folder.resolve("job.toml") + " --party " + party + " --share "
                + folder.resolve(party + ".share") + " --store " + folder.resolve(party)
                + (party.equals("alice") ? " --store-key " + key : "") + flags);
    }
}
