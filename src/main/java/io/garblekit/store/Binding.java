package io.garblekit.store;

import io.garblekit.annotation.Internal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * Whom and what some preprocessing is for. It names no certificate, so renewing one loses nothing. The terms are a digest of
 * the protocol, its settings, the parties and this party's role. It lists the {@linkplain Store#id ids} of all parties' stores,
 * so that a peer with the wrong folder costs nothing. The epoch is empty if there is none.
 */
@Internal
public record Binding(String protocol, String terms, List<String> peers, List<String> stores, String epoch) {
    static Binding read(DataInputStream in) throws IOException {
        return new Binding(in.readUTF(), in.readUTF(), readList(in), readList(in), in.readUTF());
    }

    void writeTo(DataOutputStream out) throws IOException {
        for (String field : List.of(protocol, terms, String.join(",", peers), String.join(",", stores), epoch)) {
            out.writeUTF(field);
        }
    }

    /** Returns a key that is the same in every epoch. */
    String sharingKey() {
        return terms + stores;
    }

    private static List<String> readList(DataInputStream in) throws IOException {
        return List.of(in.readUTF().split(",", -1));
    }
}
