package io.garblekit.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Javac;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityLevelsTest {
    @TempDir
    Path folder;

    @Test
    void aSemiHonestOtDoesNotCompileIntoAMaliciousProtocol() throws IOException {
        assertThat(compile("Protocols.lindellRiva().withOt(OtExtensions.iknp())"))
                .contains("OtExtension<SemiHonest>");
        assertThat(compile("Protocols.shelatShen().withOt(OtExtensions.iknp())"))
                .contains("OtExtension<SemiHonest>");
        assertThat(compile("Protocols.lego().withOt(OtExtensions.iknp())")).contains("OtExtension<SemiHonest>");
        assertThat(compile("OtExtensions.kos((BaseOt<SemiHonest>) null)")).contains("BaseOt<SemiHonest>");
    }

    @Test
    void aWeaklyMaliciousPsiDoesNotPassForAMaliciousOne() throws IOException {
        assertThat(compile("java.util.List.<TwoPhasePsi<Malicious>>of(SetIntersections.synchronous())"))
                .contains("TwoPhasePsi<WeaklyMalicious>");
        assertThat(compile("Protocols.dualEx().withPsi((TwoPhasePsi<SemiHonest>) null)"))
                .contains("TwoPhasePsi<SemiHonest>");
        assertThat(compile("Protocols.dualEx().withPsi(SetIntersections.asynchronous())"))
                .isEmpty();
    }

    @Test
    void anOtThatIsStrongEnoughCompiles() throws IOException {
        assertThat(compile("Protocols.lindellRiva().withOt(OtExtensions.kos())"))
                .isEmpty();
        assertThat(compile("Protocols.yao().withOt(OtExtensions.kos()).withOt(OtExtensions.iknp())"))
                .isEmpty();
    }

    private String compile(String expression) throws IOException {
        String imports = "import io.garblekit.*; import io.garblekit.ot.*; import io.garblekit.psi.*;"
                + " import io.garblekit.security.*;";
        return Javac.compile(folder, "Use", imports + " class Use { Object value = " + expression + "; }");
    }
}
