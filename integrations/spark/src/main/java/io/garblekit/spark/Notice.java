package io.garblekit.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a task tells the driver about its peer. The round is the one that the driver gave when the batch began. The replica is
 * the one that the task is connected to, or empty. The detail is an error's message, which holds no secret.
 */
record Notice(Event event, String peer, int stage, int round, String replica, String detail) implements Serializable {
    enum Event {
        NEXT_BATCH,
        BATCH_DONE,
        PEER_FAILURE,
        BAD_INPUT,
        CHEATING
    }

    /**
     * The driver's answer. The refusal says why the stage must fail, or is empty, and the round counts the retries so far. The
     * tries are the peer's batches that broke off or are still running, for which the next one needs a margin. The suspects are
     * the replicas that have failed in this stage.
     */
    record Verdict(String refusal, int round, int tries, Set<String> suspects) {
        /** Uses only the JDK's types, since an executor's RPC cannot load a class that came by --jars. */
        String[] toWire() {
            return Stream.concat(
                            Stream.of(refusal, Integer.toString(round), Integer.toString(tries)), suspects.stream())
                    .toArray(String[]::new);
        }

        static Verdict fromWire(String[] fields) {
            return new Verdict(
                    fields[0],
                    Integer.parseInt(fields[1]),
                    Integer.parseInt(fields[2]),
                    Set.of(Arrays.copyOfRange(fields, 3, fields.length)));
        }
    }
}
