package io.garblekit.kernel.jni;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The optional library for the base OTs' curve. It is built where OpenSSL 3 has its headers, and needs its libcrypto to load. */
public final class OpenSslLibrary {
    private static final String FILE = "libgarblekit-openssl.so";

    private OpenSslLibrary() {}

    /** Why it cannot be used here; empty if it is loaded. */
    public static Optional<String> obstacle() {
        return Once.OBSTACLE;
    }

    private static final class Once {
        static final Optional<String> OBSTACLE = attempt();
    }

    private static Optional<String> attempt() {
        try (InputStream library = NativeLibrary.resource(FILE)) {
            if (library == null) {
                return Optional.of("this garblekit was built without OpenSSL 3's headers, or for another platform");
            }
            NativeLibrary.unpackAndLoad(FILE);
            return OpenSslNatives.interfaceVersion() == OpenSslNatives.INTERFACE_VERSION
                    ? Optional.empty()
                    : Optional.of("its adapter is from another version of garblekit");
        } catch (NativeLibrary.UnavailableException | IOException | LinkageError e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
