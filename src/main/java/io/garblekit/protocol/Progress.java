package io.garblekit.protocol;

/** Hears how far long work has come. It is called on the party's own threads: it may close the party, but not make it compute. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (stage, done, total) -> {};

    void update(String stage, long done, long total);
}
