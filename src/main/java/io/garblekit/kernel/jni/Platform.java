package io.garblekit.kernel.jni;

import java.util.Locale;

/** The operating system and the processor, by the names of the folders that hold their native libraries. */
final class Platform {
    static final String NAME = nameOf(System.getProperty("os.name", ""), System.getProperty("os.arch", ""));
    static final boolean IS_ARM = NAME.endsWith("-aarch64");

    private Platform() {}

    static String nameOf(String system, String processor) {
        String family = system.toLowerCase(Locale.ROOT).replaceFirst(" .*", "").replace("mac", "macos");
        return family + "-" + processor.replace("amd64", "x86_64");
    }
}
