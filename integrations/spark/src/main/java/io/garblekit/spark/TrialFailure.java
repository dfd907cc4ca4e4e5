package io.garblekit.spark;

import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;

/** Why one side of a trial has failed. The kind decides the trial's exit status. */
record TrialFailure(String kind, String message) {
    static TrialFailure of(GarblekitException failure) {
        Class<?> kind = failure instanceof PeerException ? PeerException.class : failure.getClass();
        return new TrialFailure(kind.getSimpleName(), String.valueOf(failure.getMessage()));
    }

    GarblekitException toException() {
        return switch (kind) {
            case "InvalidInputException" -> new InvalidInputException(message);
            case "PeerException" -> new PeerException(message);
            case "CheatingException" -> new CheatingException(message);
            case "BannedException" -> new BannedException(message);
            case "StoreException" -> new StoreException(message);
            default -> throw new IllegalStateException("a side has failed with " + kind + ": " + message);
        };
    }
}
