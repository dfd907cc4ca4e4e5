package io.garblekit.io;

import java.nio.file.Path;
import java.util.Optional;

/** The folder in which this user's garblekit keeps what must outlive the files that it works on. */
public final class StateDirectory {
    /** The environment variable that names another folder. */
    public static final String VARIABLE = "GARBLEKIT_STATE_DIR";

    private StateDirectory() {}

    /** Returns the folder, which may not exist yet. */
    public static Path path() {
        return variable(VARIABLE)
                .or(() -> variable("XDG_STATE_HOME").map(state -> state.resolve("garblekit")))
                .orElseGet(() -> variable("HOME")
                        .orElseGet(() -> Path.of(System.getProperty("user.home")))
                        .resolve(Path.of(".local", "state", "garblekit")));
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }
}
