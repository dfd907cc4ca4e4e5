package io.garblekit.cli;

import java.util.Objects;
import picocli.CommandLine;

final class Version implements CommandLine.IVersionProvider {
    static String number() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    @Override
    public String[] getVersion() {
        return new String[] {"garblekit " + number()};
    }
}
