package io.garblekit.security;

/** The peer failed a check. Everything shared with it is destroyed; never retry automatically. */
public final class CheatingException extends GarblekitException {

    public CheatingException(String check) {
        super(check, null);
    }

    /** Throws unless the check held. */
    public static void unless(boolean held, String otherwise) {
        if (!held) {
            throw new CheatingException(otherwise);
        }
    }
}
