package io.garblekit.circuit.library;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.Circuit;
import io.garblekit.security.InvalidInputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The built-in circuits under the names that job files use, such as {@code aes128} and {@code compare:64}. */
@Internal
public final class Catalogue {
    /** One size of a circuit. Those left out at the end take their usual value. */
    private record Size(String name, int usual, int least, int most) {}

    private record Entry(String name, List<Size> sizes, String description, Function<int[], Circuit> builder) {
        String pattern() {
            return name + sizes.stream().map(size -> ":" + size.name()).collect(Collectors.joining());
        }
    }

    private static final Size BITS = new Size("BITS", 64, 1, 1 << 20);
    private static final Size BLOCKS = new Size("BLOCKS", 16, 1, 4096);
    private static final Size BYTES = new Size("BYTES", 32, 0, 1 << 17);

    private static final List<Entry> ENTRIES = List.of(
            entry("aes128", "AES-128 of one block", sizes -> Circuits.aes128()),
            entry("aes256", "AES-256 of one block", sizes -> Circuits.aes256()),
            entry("aes128-split", "AES-128 under key1 XOR key2", sizes -> Circuits.aes128Split()),
            entry(
                    "aes128-split-checked",
                    "the same, and a check value of the key",
                    sizes -> Circuits.aes128SplitChecked()),
            entry("aes256-split", "AES-256 under key1 XOR key2", sizes -> Circuits.aes256Split()),
            entry(
                    "aes128-blocks",
                    "AES-128 of many blocks under one key",
                    sizes -> Circuits.aes128Blocks(sizes[0]),
                    BLOCKS),
            entry("aes128-cbc-mac", "AES-128 CBC-MAC", sizes -> Circuits.aes128CbcMac(sizes[0]), BLOCKS),
            entry("sha256", "SHA-256 of a message", sizes -> Circuits.sha256(sizes[0]), BYTES),
            entry("sha1", "SHA-1 of a message", sizes -> Circuits.sha1(sizes[0]), BYTES),
            entry("md5", "MD5 of a message", sizes -> Circuits.md5(sizes[0]), BYTES),
            entry("sha256-compress", "one SHA-256 compression", sizes -> Circuits.sha256Compression()),
            entry(
                    "hmac-sha256-split",
                    "HMAC-SHA-256 under key1 XOR key2",
                    sizes -> Circuits.hmacSha256Split(sizes[0]),
                    BYTES),
            entry("adder", "a + b, wrapping around", sizes -> Circuits.adder(sizes[0]), BITS),
            entry("compare", "whether a > b", sizes -> Circuits.compare(sizes[0]), BITS),
            entry("hamming", "Hamming distance", sizes -> Circuits.hammingDistance(sizes[0]), BITS),
            entry(
                    "edit-distance",
                    "edit distance of two strings of one length",
                    sizes -> Circuits.editDistance(sizes[0], sizes[1]),
                    new Size("SYMBOLS", 64, 1, 1 << 15),
                    new Size("SYMBOL_BITS", 1, 1, 32)),
            entry(
                    "modexp",
                    "base^exponent mod modulus",
                    sizes -> Circuits.modularExponentiation(sizes[0]),
                    new Size("BITS", 64, 1, 4096)),
            entry(
                    "auction",
                    "second-price auction",
                    sizes -> Circuits.secondPriceAuction(sizes[0], sizes[1]),
                    new Size("BIDDERS", 2, 2, 4096),
                    new Size("BITS", 32, 1, 128)));

    private Catalogue() {}

    /** Returns each name with its sizes, such as {@code compare:BITS}, and what the circuit does. */
    public static Map<String, String> descriptions() {
        Map<String, String> descriptions = new LinkedHashMap<>();
        for (Entry entry : ENTRIES) {
            String usual = entry.sizes().stream()
                    .map(size -> Integer.toString(size.usual()))
                    .collect(Collectors.joining(":"));
            descriptions.put(
                    entry.pattern(), entry.description() + (usual.isEmpty() ? "" : " (" + usual + " unless given)"));
        }
        return descriptions;
    }

    /** Returns whether the text starts with a built-in name, whatever its sizes. */
    public static boolean has(String name) {
        return find(name).isPresent();
    }

    public static Circuit build(String name) {
        Entry entry =
                find(name).orElseThrow(() -> new InvalidInputException("there is no built-in circuit '" + name + "'"));
        String[] parts = name.split(":", -1);
        if (parts.length - 1 > entry.sizes().size()) {
            throw new InvalidInputException("'" + name + "' has too many sizes; write " + entry.pattern());
        }
        int[] sizes = new int[entry.sizes().size()];
        Arrays.setAll(
                sizes,
                i -> i + 1 < parts.length
                        ? parse(parts[i + 1], entry.sizes().get(i), entry)
                        : entry.sizes().get(i).usual());
        return entry.builder().apply(sizes);
    }

    private static int parse(String text, Size size, Entry entry) {
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < size.least() || value > size.most()) {
            throw new InvalidInputException(size.name() + " in " + entry.pattern() + " must be from " + size.least()
                    + " to " + size.most() + ", not '" + text + "'");
        }
        return value;
    }

    private static Optional<Entry> find(String name) {
        return ENTRIES.stream()
                .filter(entry -> entry.name().equals(name.split(":", -1)[0]))
                .findFirst();
    }

    private static Entry entry(String name, String description, Function<int[], Circuit> builder, Size... sizes) {
        return new Entry(name, List.of(sizes), description, builder);
    }
}
