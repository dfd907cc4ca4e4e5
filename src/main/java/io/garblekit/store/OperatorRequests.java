package io.garblekit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.concurrent.Waiting;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries an operator's command to the process that has the store open, as a file in the store's folder. Whoever can write
 * there and has the store's key may send one, from any container that shares the volume.
 */
final class OperatorRequests {
    /** How often an open store looks for requests. */
    static final Duration INTERVAL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(OperatorRequests.class);
    private static final Duration TIME_TO_TAKE = Duration.ofSeconds(1);
    private static final Duration TIME_TO_ACT = Duration.ofSeconds(20);
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final String REQUEST = ".request";
    private static final String ANSWER = ".answer";

    /** What an operator can ask of an open store. */
    enum Command {
        LIFT,
        CLEAR_PEER,
        CLEAR
    }

    private enum Outcome {
        DONE,
        INVALID,
        FAILED
    }

    /** The text of a request or an answer. */
    private record Message(String word, String rest) {}

    private OperatorRequests() {}

    /**
     * Returns once the store's owner has carried the command out, and throws what the owner has thrown. Returns false if no
     * owner took the request for a while, and withdraws it.
     */
    static boolean send(StoreFolder folder, Command command, String peer) throws IOException {
        Path request = folder.path().resolve(UUID.randomUUID() + REQUEST);
        Path answer = answerTo(request);
        try {
            write(folder, request, new Message(command.name(), peer));
            if (!appears(answer, TIME_TO_TAKE) && (Files.deleteIfExists(request) || !appears(answer, TIME_TO_ACT))) {
                return false;
            }
            Message message = read(folder, answer);
            return switch (Outcome.valueOf(message.word())) {
                case DONE -> true;
                case INVALID -> throw new InvalidInputException(message.rest());
                case FAILED -> throw new StoreException(message.rest());
            };
        } finally {
            Files.deleteIfExists(request);
            Files.deleteIfExists(answer);
        }
    }

    static void answerAll(StoreFolder folder, BiConsumer<Command, String> store) {
        for (Path request : folder.filesEndingIn(REQUEST)) {
            try {
                Message message = take(folder, request);
                write(folder, answerTo(request), carryOut(store, Command.valueOf(message.word()), message.rest()));
            } catch (IOException | IllegalArgumentException e) {
                LOG.warn("Cannot answer the operator's request {}: {}", request, e.getMessage());
            }
        }
    }

    /** A request from before this opening may come from a backup, and must not lift a later ban. */
    static void removeAll(StoreFolder folder) {
        folder.removeFilesEndingIn(REQUEST);
        folder.removeFilesEndingIn(ANSWER);
    }

    private static Message carryOut(BiConsumer<Command, String> store, Command command, String peer) {
        try {
            store.accept(command, peer);
            LOG.info("Carried out the operator's request {} {}", command, peer);
            return new Message(Outcome.DONE.name(), "");
        } catch (InvalidInputException e) {
            return new Message(Outcome.INVALID.name(), String.valueOf(e.getMessage()));
        } catch (StoreException e) {
            return new Message(Outcome.FAILED.name(), String.valueOf(e.getMessage()));
        }
    }

    private static boolean appears(Path file, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (Files.notExists(file) && deadline - System.nanoTime() > 0) {
            Waiting.run(() -> Thread.sleep(PAUSE.toMillis()));
        }
        return Files.exists(file);
    }

    private static Path answerTo(Path request) {
        return request.resolveSibling(request.getFileName() + ANSWER);
    }

    private static Message take(StoreFolder folder, Path request) throws IOException {
        try {
            return read(folder, request);
        } finally {
            Files.deleteIfExists(request);
        }
    }

    private static Message read(StoreFolder folder, Path path) throws IOException {
        String text = new String(sealed(folder, path).read(), UTF_8);
        int space = text.indexOf(' ');
        return new Message(text.substring(0, space), text.substring(space + 1));
    }

    private static void write(StoreFolder folder, Path path, Message message) throws IOException {
        sealed(folder, path).write((message.word() + " " + message.rest()).getBytes(UTF_8));
    }

    private static SealedFile sealed(StoreFolder folder, Path path) {
        return new SealedFile(path, folder.key(), String.valueOf(path.getFileName()));
    }
}
