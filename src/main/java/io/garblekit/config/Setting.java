package io.garblekit.config;

import io.garblekit.io.Keywords;
import io.garblekit.security.InvalidInputException;
import java.net.InetSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One key's value, as text. Errors name its origin, and a relative path in it starts from its folder. */
record Setting(String key, String value, String origin, Path folder) {
    /** Adds the key and its origin to any complaint about the value. */
    <T> T as(Function<String, T> reader) {
        try {
            return reader.apply(value);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(origin + ": " + key + ": " + e.getMessage(), e);
        } catch (InvalidPathException e) {
            throw new InvalidInputException(origin + ": " + key + ": this is not a possible file name", e);
        }
    }

    Path asPath() {
        return as(folder::resolve);
    }

    <T> T asOneOf(Map<String, T> choices) {
        return as(text -> Keywords.parseChoice(text, choices));
    }

    List<String> asList() {
        return split(value);
    }

    static List<String> split(String list) {
        return Arrays.stream(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    InetSocketAddress asAddress() {
        return as(text -> {
            Matcher parts =
                    Pattern.compile("(?:\\[([^\\]]+)]|([^\\s:/]+)):(\\d{1,5})").matcher(text);
            int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
            InvalidInputException.unless(
                    port >= 1 && port <= 65535,
                    "expected HOST:PORT with a port from 1 to 65535, but found '" + text + "'");
            return InetSocketAddress.createUnresolved(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
        });
    }
}
