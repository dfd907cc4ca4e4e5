package io.garblekit.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.io.PrivateFiles;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file that makes a folder a store, as one of its keys reads it. It lists two keys while one replaces the other, and is
 * current if it has the current format and lists this key alone. The ledgers' secret outlives a change of key or id.
 */
record StoreHeader(int format, boolean isCurrent, String id, StoreKey master, KeyOrigin origin, byte[] ledgerSecret) {
    static final String NAME = "store";

    /** Raise it, and read the older ones, with any change to a file or to a protocol's records. */
    static final int FORMAT = 2;

    /** Every format derives its key with these words, so that older batches stay readable. */
    private static final String KEY_PURPOSE = "store of format 1";

    private static final String LEDGER_PURPOSE = "ledger key";
    private static final int ID_BYTES = 16;
    private static final int SECRET_BYTES = 32;
    private static final int MAX_BYTES = 1024;
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern START =
            Pattern.compile("garblekit store, format (\\d{1,9})\n(?:id ([0-9a-f]{32})\n)?");
    private static final Pattern KEY_LINE =
            Pattern.compile("check ([0-9a-f]{64})(?: (generated|given|unknown) ((?:[0-9a-f]{2})+))?\n");

    static StoreHeader forNewStore(StoreKey master) {
        return new StoreHeader(FORMAT, true, newId(), master, master.origin(), StoreKey.randomBytes(SECRET_BYTES));
    }

    static StoreHeader read(Path folder, StoreKey master) throws IOException {
        Path file = folder.resolve(NAME);
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(MAX_BYTES), ISO_8859_1);
        }
        Matcher start = START.matcher(text);
        int format = start.lookingAt() ? Integer.parseInt(start.group(1)) : 0;
        if (format > FORMAT) {
            throw new StoreException(folder + " is a store of format " + format
                    + ", and this garblekit reads formats up to " + FORMAT + "; use a newer one");
        }
        if (format == 0 || start.group(2) == null) {
            throw new StoreException(file + " is damaged, so nothing in the store can be read; start a new store");
        }
        String id = start.group(2);
        StoreKey key = keyOf(master, id);
        Matcher line = KEY_LINE.matcher(text);
        while (line.find()) {
            if (MessageDigest.isEqual(checkOf(key), HEX.parseHex(line.group(1)))) {
                if (line.group(2) == null) {
                    byte[] secret = key.derive(LEDGER_PURPOSE, new byte[0]);
                    return new StoreHeader(format, false, id, master, KeyOrigin.UNKNOWN, secret);
                }
                boolean isOnlyKey = line.start() == start.end() && line.end() == text.length();
                KeyOrigin origin = KeyOrigin.valueOf(line.group(2).toUpperCase(Locale.ROOT));
                byte[] secret = SealedFile.open(key, LEDGER_PURPOSE, HEX.parseHex(line.group(3)));
                return new StoreHeader(format, format == FORMAT && isOnlyKey, id, master, origin, secret);
            }
        }
        throw new StoreException("this is not the key of the store " + folder + ", or " + file + " is damaged");
    }

    /** Returns the key of the batches and the peers' files, which is this store's alone. */
    StoreKey key() {
        return keyOf(master, id);
    }

    StoreKey ledgerKey() {
        return new StoreKey(ledgerSecret.clone());
    }

    StoreHeader inCurrentFormat() {
        return new StoreHeader(FORMAT, true, id, master, origin, ledgerSecret);
    }

    StoreHeader withNewId() {
        return new StoreHeader(FORMAT, true, newId(), master, origin, ledgerSecret);
    }

    StoreHeader withMaster(StoreKey replacement) {
        return new StoreHeader(FORMAT, true, id, replacement, replacement.origin(), ledgerSecret);
    }

    /** Afterwards this key opens the store, and so do the keys of the other headers. */
    void writeTo(Path folder, StoreHeader... others) throws IOException {
        StringBuilder text = new StringBuilder("garblekit store, format " + FORMAT + "\nid " + id + "\n" + keyLine());
        for (StoreHeader other : others) {
            text.append(other.keyLine());
        }
        PrivateFiles.replaceForFolderOwner(folder.resolve(NAME), text.toString().getBytes(US_ASCII));
    }

    private String keyLine() {
        return "check %s %s %s\n"
                .formatted(
                        HEX.formatHex(checkOf(key())),
                        origin.name().toLowerCase(Locale.ROOT),
                        HEX.formatHex(SealedFile.seal(key(), LEDGER_PURPOSE, ledgerSecret)));
    }

    private static StoreKey keyOf(StoreKey master, String id) {
        return master.child(KEY_PURPOSE, HEX.parseHex(id));
    }

    private static byte[] checkOf(StoreKey key) {
        return key.derive("check", new byte[0]);
    }

    private static String newId() {
        return HEX.formatHex(StoreKey.randomBytes(ID_BYTES));
    }
}
