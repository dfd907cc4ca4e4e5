package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The login servers that may call: a file with a line for each, of its name and the SHA-256 of its bearer token. */
public final class Callers {
    private static final Pattern LINE = Pattern.compile("([\\w.-]{1,64})\\s+(\\p{XDigit}{64})");
    private static final String SCHEME = "Bearer ";
    private static final int TOKEN_BYTES = 32;

    private final Map<String, byte[]> digests;

    private Callers(Map<String, byte[]> digests) {
        this.digests = digests;
    }

    public static Callers read(Path file) {
        Map<String, byte[]> digests = parse(PrivateFiles.read(file, "the callers"), file);
        if (digests.isEmpty()) {
            throw new InvalidInputException(file + " names no caller; `garblekit credentials token` adds one");
        }
        return new Callers(digests);
    }

    /** Adds a caller to the file, which may be new, and returns its token. The token is kept nowhere. */
    public static String add(Path file, String name) {
        if (!name.matches("[\\w.-]{1,64}")) {
            throw new InvalidInputException(
                    "a caller's name has 1 to 64 letters, digits, dots, hyphens and underscores");
        }
        byte[] secret = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(secret);
        String token = HexFormat.of().formatHex(secret);
        String line = name + " " + HexFormat.of().formatHex(digestOf(token)) + "\n";
        FileErrors.OF_INPUT.run("write", file, () -> {
            FileChannel lock = PrivateFiles.takeLock(file.resolveSibling(file.getFileName() + ".lock"), false)
                    .orElseThrow(
                            () -> new InvalidInputException("another command is changing " + file + "; try again"));
            try (lock) {
                append(file, name, line);
            }
        });
        return token;
    }

    private static void append(Path file, String name, String line) {
        if (Files.notExists(file)) {
            PrivateFiles.create(file, line);
            return;
        }
        String text = PrivateFiles.read(file, "the callers");
        if (parse(text, file).containsKey(name)) {
            throw new InvalidInputException(
                    file + " has " + name + " already; remove that line to give it a new token");
        }
        PrivateFiles.replace(file, (text.stripTrailing() + "\n" + line).stripLeading());
    }

    Set<String> names() {
        return digests.keySet();
    }

    /** Whose token the header has. Every digest is compared, and in full. */
    Optional<String> identify(String authorization) {
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        byte[] given = digestOf(authorization.substring(SCHEME.length()).strip());
        return digests.entrySet().stream()
                .filter(caller -> MessageDigest.isEqual(caller.getValue(), given))
                .map(Map.Entry::getKey)
                .reduce((first, second) -> first);
    }

    private static byte[] digestOf(String token) {
        return JdkCrypto.sha256().digest(token.getBytes(UTF_8));
    }

    private static Map<String, byte[]> parse(String text, Path file) {
        Map<String, byte[]> digests = new LinkedHashMap<>();
        List<String> lines = text.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher fields = LINE.matcher(lines.get(i));
            boolean counts = !lines.get(i).isEmpty() && !lines.get(i).startsWith("#");
            if (counts
                    && (!fields.matches()
                            || digests.put(fields.group(1), HexFormat.of().parseHex(fields.group(2))) != null)) {
                throw new InvalidInputException(file + ", line " + (i + 1) + ": expected a new name and 64 hex digits");
            }
        }
        return digests;
    }
}
