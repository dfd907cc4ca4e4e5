package io.garblekit.security;

import io.garblekit.annotation.Internal;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** Calls the algorithms that every JDK has, whose failure is a broken installation and nothing to recover from. */
@Internal
public final class JdkCrypto {
    public interface Call<T> {
        T run() throws GeneralSecurityException, IOException;
    }

    private JdkCrypto() {}

    public static MessageDigest sha256() {
        return call("hash with SHA-256", () -> MessageDigest.getInstance("SHA-256"));
    }

    /** Returns the call's result. {@code action} completes the error "this JDK cannot ...". */
    public static <T> T call(String action, Call<T> call) {
        try {
            return call.run();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this JDK cannot " + action, e);
        }
    }
}
