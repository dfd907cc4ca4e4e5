package io.garblekit.protocol;

/** Hears how far long work has come. It may be called from any of the party's threads. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (stage, done, total) -> {};

    void update(String stage, long done, long total);
}
