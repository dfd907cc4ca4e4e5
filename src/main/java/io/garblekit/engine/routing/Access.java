package io.garblekit.engine.routing;

import java.util.Set;
import java.util.TreeSet;

/** Which parties give an input or get an output, and in what way. */
public record Access(Mode mode, Set<String> parties) {
    public static final Access NOBODY = new Access(Mode.PRIVATE, Set.of());
    public static final Access HIDDEN = new Access(Mode.HIDDEN, Set.of());

    public enum Mode {
        /** Each of the parties has the value itself, and nobody else. */
        PRIVATE,
        /** Every party gives the value, and all must give the same. */
        PUBLIC,
        /** Each of the parties has a share, and the value is their XOR. */
        SHARED,
        /** Nobody has the value, and both have a handle to it. */
        HIDDEN
    }

    public boolean includes(String party) {
        return mode == Mode.PUBLIC || parties.contains(party);
    }

    /** The text is the same at all parties, since the handshake compares it. */
    @Override
    public String toString() {
        return switch (mode) {
            case PRIVATE -> parties.isEmpty() ? "nobody" : String.join("+", new TreeSet<>(parties));
            case PUBLIC -> "public";
            case HIDDEN -> "hidden";
            case SHARED -> String.join(" xor ", new TreeSet<>(parties));
        };
    }
}
