package io.garblekit.circuit.file;

import io.garblekit.circuit.hardware.Place;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The non-blank lines of a circuit file as words, without comments, and errors that name the line. */
final class Lines {
    private static final int MAX_LINE_CHARS = 1 << 25;
    private static final int MAX_LINE_WORDS = 1 << 20;

    /** A line's number, from 1, and its words. */
    record Line(int number, List<String> words) {}

    private final Reader text;
    private final String source;
    private final char[] buffer = new char[1 << 16];
    private final Deque<Line> peeked = new ArrayDeque<>();
    private int position;
    private int limit;
    private int number;
    private boolean afterCarriageReturn;

    Lines(Reader text, String source) {
        this.text = text;
        this.source = source;
    }

    /** Returns the next line that has words, or null at the end. */
    @Nullable
    Line next() throws IOException {
        return peeked.isEmpty() ? readNext() : peeked.remove();
    }

    /** Returns up to so many of the next lines, which {@link #next} will still give. */
    List<Line> peek(int count) throws IOException {
        while (peeked.size() < count) {
            Line line = readNext();
            if (line == null) {
                break;
            }
            peeked.add(line);
        }
        return List.copyOf(peeked);
    }

    /** Returns the character after the last line that was read, or -1 at the end. */
    int nextChar() throws IOException {
        return fill() ? buffer[position++] : -1;
    }

    private @Nullable Line readNext() throws IOException {
        while (fill()) {
            List<String> words = readLine();
            if (!words.isEmpty()) {
                return new Line(number, words);
            }
        }
        return null;
    }

    InvalidInputException error(Line line, String cause) {
        return error(line.number(), cause);
    }

    InvalidInputException error(int lineNumber, String cause) {
        return place(lineNumber).error(cause);
    }

    Place place(int lineNumber) {
        return new Place(source, lineNumber);
    }

    /** For what shows only once the whole file is read. */
    InvalidInputException errorAtEnd(String cause) {
        return error(number, cause);
    }

    InvalidInputException error(String cause) {
        return error(0, cause);
    }

    /** Returns word {@code index} as a number from 0 to {@code max}. */
    int number(Line line, int index, String meaning, int max) {
        String word = line.words().get(index);
        if (!isNumber(word)) {
            throw error(line, "expected " + meaning + ", but found " + quote(word));
        }
        if (word.length() > 10 || Long.parseLong(word) > max) {
            throw error(line, meaning + " is " + quote(word) + ", but may be at most " + max);
        }
        return Integer.parseInt(word);
    }

    static boolean isNumber(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) < '0' || word.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    static String quote(String word) {
        return Place.quote(word);
    }

    private List<String> readLine() throws IOException {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inComment = false;
        number++;
        for (int length = 0; fill(); length++) {
            char c = buffer[position++];
            boolean secondHalfOfCrLf = afterCarriageReturn && c == '\n';
            afterCarriageReturn = c == '\r';
            if (secondHalfOfCrLf) {
                continue;
            }
            if (c == '\r' || c == '\n') {
                break;
            }
            if (length == MAX_LINE_CHARS) {
                throw error(number, "the line is longer than " + MAX_LINE_CHARS + " characters");
            }
            inComment |= c == '#';
            if (inComment || Character.isWhitespace(c) || Character.isSpaceChar(c)) {
                endWord(word, words);
            } else {
                word.append(c);
            }
        }
        endWord(word, words);
        return words;
    }

    private void endWord(StringBuilder word, List<String> words) {
        if (!word.isEmpty()) {
            if (words.size() == MAX_LINE_WORDS) {
                throw error(number, "the line has more than " + MAX_LINE_WORDS + " words");
            }
            words.add(word.toString());
            word.setLength(0);
        }
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, text.read(buffer));
        }
        return position < limit;
    }
}
