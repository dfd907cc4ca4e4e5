package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.security.InvalidInputException;
import io.garblekit.store.PrivateFiles;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A share's file: text, so that it can be printed, with a checksum against slips in typing it back.
 *
 * @param pending the next share, from when a refresh has made it until both servers are known to have theirs
 */
record ShareFile(Share current, Optional<Share> pending) {
    private static final String HEADING = "garblekit share, format 1\n";
    private static final String SHARE = " (" + Share.EPOCH + ") ([0-9a-f]{32})\n";
    private static final Pattern TEXT =
            Pattern.compile(HEADING + "current" + SHARE + "(?:pending" + SHARE + ")?checksum [0-9a-f]{8}\n");

    static ShareFile read(Path file) {
        String text = PrivateFiles.read(file, "the share")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT) + "\n")
                .collect(Collectors.joining());
        Matcher fields = TEXT.matcher(text);
        if (fields.matches()) {
            ShareFile contents = new ShareFile(shareAt(fields, 1).orElseThrow(), shareAt(fields, 3));
            if (contents.toText().equals(text)) {
                return contents;
            }
        }
        throw new InvalidInputException(file
                + (text.startsWith(HEADING)
                        ? " is damaged; restore it from its backup"
                        : " is not a share of format 1"));
    }

    void replace(Path file) {
        PrivateFiles.replace(file, toText());
    }

    String toText() {
        String lines = HEADING
                + line("current", current)
                + pending.map(next -> line("pending", next)).orElse("");
        return lines + "checksum " + HexFormat.of().formatHex(CredentialJob.sha256(lines.getBytes(UTF_8)), 0, 4) + "\n";
    }

    private static String line(String kind, Share share) {
        return kind + " " + share.epoch() + " " + HexFormat.of().formatHex(share.exportSecret()) + "\n";
    }

    private static Optional<Share> shareAt(Matcher fields, int group) {
        return Optional.ofNullable(fields.group(group))
                .map(epoch -> new Share(epoch, HexFormat.of().parseHex(fields.group(group + 1))));
    }
}
