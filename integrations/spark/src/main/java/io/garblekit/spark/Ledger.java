package io.garblekit.spark;

import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.InvalidInputException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's record of each peer's failures and cheating, for as long as the application runs. */
final class Ledger {
    static final String LIMIT_KEY = "spark.garblekit.maxRetries";
    static final int USUAL_LIMIT = HangUps.DEFAULT_LIMIT;

    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final int limit;
    private final Map<String, Account> accounts = new HashMap<>();
    private int failures;

    Ledger(int limit) {
        if (limit < 0) {
            throw new InvalidInputException(LIMIT_KEY + " cannot be negative");
        }
        this.limit = limit;
    }

    synchronized Notice.Verdict record(Notice notice) {
        Account account = accounts.computeIfAbsent(notice.peer(), unused -> new Account());
        int tries = account.unfinished;
        switch (notice.event()) {
            case NEXT_BATCH -> account.unfinished += account.refusal.isEmpty() ? 1 : 0;
            case BATCH_DONE -> account.unfinished--;
            case PEER_FAILURE -> count(account, notice);
            case CHEATING -> ban(account, notice);
            case BAD_INPUT -> {}
        }
        String refusal = notice.event() == Notice.Event.BAD_INPUT ? notice.detail() : account.refusal;
        return new Notice.Verdict(refusal, account.rounds, tries, account.suspectsIn(notice.stage()));
    }

    synchronized int failures() {
        return failures;
    }

    synchronized long cheaters() {
        return accounts.values().stream().filter(account -> account.cheated).count();
    }

    /** A dying replica fails all its tasks at once, so batches that began in the same round count once. */
    private void count(Account account, Notice notice) {
        failures++;
        account.lastFailedIn.put(notice.replica(), notice.stage());
        if (notice.round() < account.rounds || !account.refusal.isEmpty()) {
            return;
        }
        account.rounds++;
        LOG.warn("Failure {} with {}: {}", account.rounds, notice.peer(), notice.detail());
        if (account.rounds > limit) {
            account.refusal = notice.peer() + " has failed more than " + limit + " times (" + LIMIT_KEY
                    + "); the last: " + notice.detail();
        }
    }

    private static void ban(Account account, Notice notice) {
        account.cheated = true;
        account.refusal = notice.peer() + " was caught cheating, and is not dialled again: " + notice.detail();
        LOG.error("{}", account.refusal);
    }

    private static final class Account {
        /** Holds the stage in which each replica has last failed. */
        final Map<String, Integer> lastFailedIn = new HashMap<>();

        /** Batches that began and were not reported done. So one whose executor has died counts too. */
        int unfinished;

        int rounds;
        boolean cheated;
        String refusal = "";

        Set<String> suspectsIn(int stage) {
            return lastFailedIn.entrySet().stream()
                    .filter(replica -> replica.getValue() == stage)
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
        }
    }
}
