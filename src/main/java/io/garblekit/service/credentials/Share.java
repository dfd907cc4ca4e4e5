package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import io.garblekit.service.Server;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One key server's half of the key, in one epoch. {@link #toString} never shows it. */
public final class Share {
    /** The count of refreshes and, after the first, a random name. */
    static final String EPOCH = "\\d{1,9}(?:-[0-9a-f]{16})?";

    private final String epoch;
    private final byte[] bytes;

    Share(String epoch, byte[] bytes) {
        this.epoch = epoch;
        this.bytes = bytes;
    }

    /** Writes a new random share for its owner only. It never overwrites. */
    public static Share generate(Path file) {
        byte[] bytes = new byte[CredentialJob.BYTES];
        new SecureRandom().nextBytes(bytes);
        Share share = new Share("0", bytes);
        PrivateFiles.create(file, new FileContents(share, Optional.empty()).toText());
        return share;
    }

    /** Refuses a file that is in the middle of a refresh. */
    public static Share read(Path file) {
        FileContents contents = FileContents.read(file);
        if (contents.pending().isPresent()) {
            throw new InvalidInputException("a refresh of " + file
                    + " was interrupted; run `garblekit credentials refresh` on both key servers again");
        }
        return contents.current();
    }

    public String epoch() {
        return epoch;
    }

    /** Returns a key server of this share. The options must have a store. */
    public Server.Builder serverFor(Job job, String party, Network network, PartyOptions options) {
        return Server.builder(party, network, options.withEpoch(epoch))
                .serve(job, Values.of(CredentialJob.shareInputOf(CredentialJob.require(job), party), bytes));
    }

    /** Whoever has both shares has the key. */
    public byte[] exportSecret() {
        return bytes.clone();
    }

    @Override
    public String toString() {
        return "Share of epoch " + epoch;
    }

    /** The coins are a pad for the share, and then a name for the epoch. */
    Share refreshed(byte[] coins) {
        byte[] next = bytes.clone();
        for (int i = 0; i < next.length; i++) {
            next[i] ^= coins[i];
        }
        int count = Integer.parseInt(epoch.split("-", -1)[0]) + 1;
        return new Share(count + "-" + HexFormat.of().formatHex(coins, next.length, coins.length), next);
    }

    /**
     * A share's file. It is text, so that it can be printed, with a checksum against slips in typing it back. The next share is
     * pending from when a refresh has made it until both servers are known to have theirs.
     */
    record FileContents(Share current, Optional<Share> pending) {
        private static final String HEADING = "garblekit share, format 1\n";
        private static final String SHARE = " (" + EPOCH + ") ([0-9a-f]{32})\n";
        private static final Pattern TEXT =
                Pattern.compile(HEADING + "current" + SHARE + "(?:pending" + SHARE + ")?checksum [0-9a-f]{8}\n");

        static FileContents read(Path file) {
            String text = PrivateFiles.read(file, "the share")
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT) + "\n")
                    .collect(Collectors.joining());
            Matcher fields = TEXT.matcher(text);
            if (fields.matches()) {
                FileContents contents = new FileContents(shareAt(fields, 1).orElseThrow(), shareAt(fields, 3));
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
            return lines + "checksum "
                    + HexFormat.of().formatHex(JdkCrypto.sha256().digest(lines.getBytes(UTF_8)), 0, 4) + "\n";
        }

        private static String line(String kind, Share share) {
            return kind + " " + share.epoch() + " " + HexFormat.of().formatHex(share.exportSecret()) + "\n";
        }

        private static Optional<Share> shareAt(Matcher fields, int group) {
            return Optional.ofNullable(fields.group(group))
                    .map(epoch -> new Share(epoch, HexFormat.of().parseHex(fields.group(group + 1))));
        }
    }
}
