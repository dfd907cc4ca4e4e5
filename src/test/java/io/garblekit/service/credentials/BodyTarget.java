package io.garblekit.service.credentials;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.List;

/** A request's body. A refusal goes into the reply's JSON as it is. */
public final class BodyTarget {
    private BodyTarget() {}

    public static boolean run(byte[] input, Path scratch) {
        try {
            Fields fields = Fields.parse(input, List.of("user", "hash"));
            assertThat(CredentialJob.blockOf(fields.text("user"), fields.bytes("hash")))
                    .hasSize(CredentialJob.BYTES);
            return true;
        } catch (InvalidInputException refused) {
            assertThat(refused.getMessage()).matches("[ -~&&[^\"\\\\]]+");
            return false;
        }
    }
}
