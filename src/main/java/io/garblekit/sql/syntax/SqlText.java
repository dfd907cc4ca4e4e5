package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.Statement;

/** A query's text as words with their places. It parses the text, and finds where a part of the parser's tree came from. */
final class SqlText {
    private static final int MAX_CHARACTERS = 1 << 17;

    private static final int DEEPEST_NESTING = 32;
    private static final long PARSING_MILLIS = 10_000;

    /** The words of which the names of unsupported clauses consist. */
    private static final Pattern CLAUSE_WORD = Pattern.compile(
            "WITH|RECURSIVE|ROLLUP|GROUPING|SETS|FOR|UPDATE|ORDER|BY|RIGHT|FULL|OUTER|NATURAL|JOIN|SEMI|FETCH|FIRST|NULLS|NOT|DISTINCT|ON|FOREIGN|KEY");

    private static final Pattern PIECE = Pattern.compile(
            "(?<comment>--[^\\n]*+|/\\*.*?\\*/)|(?<space>[\\h\\v\\uFEFF]++)|(?<quoted>'[^']*+'|\"[^\"]*+\")|[\\p{L}\\p{N}_]++|//|/\\*|.",
            Pattern.DOTALL);

    /** The text is in capitals unless it is quoted. */
    private record Word(String text, int line, int column) {
        String place() {
            return "line " + line + ", column " + column;
        }
    }

    private final List<Word> words;
    private final StringBuilder forParser = new StringBuilder();

    /** Searches start at this word, which is the start of the statement that is being read. */
    private int start;

    SqlText(String sql) {
        InvalidInputException.unless(
                sql.length() <= MAX_CHARACTERS, "a query has at most " + MAX_CHARACTERS + " characters");
        this.words = wordsOf(Normalizer.normalize(sql, Normalizer.Form.NFC).replaceAll("\\r\\n?", "\n"), forParser);
        int depth = 0;
        for (Word word : words) {
            depth += word.text().equals("(") || word.text().equals("CASE")
                    ? 1
                    : word.text().equals(")") || word.text().equals("END") ? -1 : 0;
            if (depth > DEEPEST_NESTING) {
                throw new Refusal(word.place(), "brackets and CASE may be nested " + DEEPEST_NESTING + " deep");
            } else if (List.of("'", "\"", "/*").contains(word.text())) {
                throw new Refusal(word.place(), "this " + word.text() + " is never closed");
            } else if (word.text().matches("//|#|[‘’“”`]")) {
                throw new Refusal(
                        word.place(), word.text() + " is not supported; write 'text', \"names\", and -- comments");
            }
        }
    }

    /** An error that already says where in the text it is. */
    static final class Refusal extends RuntimeException {
        Refusal(String place, String problem) {
            super(place + ": " + problem);
        }
    }

    /** Returns the text without its spacing, comments and case. Stores find a compiled query by it, so it must not change its form. */
    String canonical() {
        return words.stream().map(Word::text).collect(Collectors.joining(" ")).replaceFirst("( ;)++\\z", "");
    }

    List<Statement> statements() {
        if (words.isEmpty()) {
            return List.of();
        }
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            return CCJSqlParserUtil.parseStatements(
                    CCJSqlParserUtil.newParser(forParser.toString()).withTimeOut(PARSING_MILLIS), thread);
        } catch (JSQLParserException e) {
            throw syntaxError(e);
        } finally {
            thread.shutdownNow();
        }
    }

    /** Parses a condition that the parser has left as text, within this part. */
    Expression parseCondition(String condition, Object part) {
        try {
            return Objects.requireNonNull(CCJSqlParserUtil.parseCondExpression(condition, false));
        } catch (JSQLParserException e) {
            throw refuse(part, "this CHECK is not a valid condition");
        }
    }

    /** Makes later searches start where the statement of this number does. */
    void enter(int statement) {
        start = IntStream.range(0, words.size())
                .filter(word -> !words.get(word).text().equals(";")
                        && (word == 0 || words.get(word - 1).text().equals(";")))
                .skip(statement)
                .findFirst()
                .orElse(0);
    }

    String placeOf(Object part) {
        int found = find(part.toString());
        if (part instanceof ASTNodeAccess node && node.getASTNode() != null) {
            // The parser's own place tells apart equal parts. It does not hold for a CHECK, which is parsed by itself.
            Token first = node.getASTNode().jjtGetFirstToken();
            Word exact = new Word(words.get(found).text(), first.beginLine, first.beginColumn);
            found = Math.max(found, words.indexOf(exact));
        }
        return words.get(found).place();
    }

    Refusal refuse(Object part, String problem) {
        return new Refusal(placeOf(part), problem);
    }

    /** Runs a step, and adds the part's place to any complaint. */
    <T> T at(Object part, Supplier<T> step) {
        try {
            return step.get();
        } catch (InvalidInputException e) {
            throw refuse(part, String.valueOf(e.getMessage()));
        }
    }

    /**
     * Refuses a part that says more than its copy, which has only what is understood. The parser knows hundreds of options of
     * other dialects, and none may be passed over.
     */
    void requireSame(Object part, Object understood) {
        List<String> all = textsOf(part.toString());
        int same = Arrays.mismatch(all.toArray(), textsOf(understood.toString()).toArray());
        if (same >= 0) {
            List<String> rest = all.subList(Math.min(same, all.size() - 1), all.size());
            int from = find(part.toString());
            String name = rest.stream()
                    .takeWhile(CLAUSE_WORD.asMatchPredicate())
                    .limit(3)
                    .collect(Collectors.joining(" "));
            throw new Refusal(
                    words.get(find(rest, from)).place(), (name.isEmpty() ? rest.get(0) : name) + " is not supported");
        }
    }

    /** Returns where the word next stands, from the start of the part on. */
    String placeOf(String word, Object within) {
        return words.get(find(textsOf(word), find(within.toString()))).place();
    }

    private Refusal syntaxError(JSQLParserException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ParseException syntax
                    && syntax.currentToken != null
                    && syntax.currentToken.next != null) {
                Token found = syntax.currentToken.next;
                return new Refusal(
                        "line " + found.beginLine + ", column " + found.beginColumn,
                        found.kind == CCJSqlParserConstants.EOF
                                ? "the query ends too early"
                                : "this is not valid SQL, at or just after " + found.image.strip());
            }
            Matcher lexical = Pattern.compile("line \\d+, column \\d+").matcher(String.valueOf(cause.getMessage()));
            if (cause.getCause() == null && lexical.find()) {
                return new Refusal(lexical.group(), "this is not valid SQL");
            }
        }
        return new Refusal(words.get(0).place(), "the query is not valid SQL, or too intricate to be read");
    }

    private int find(String text) {
        return find(textsOf(text), start);
    }

    /** The parser spells some things its own way, so the longest match of the first words counts. */
    private int find(List<String> wanted, int from) {
        int best = from;
        int longest = 0;
        for (int at = from; at < words.size() && longest < wanted.size(); at++) {
            int length = 0;
            while (length < wanted.size()
                    && at + length < words.size()
                    && words.get(at + length).text().equals(wanted.get(length))) {
                length++;
            }
            if (length > longest) {
                best = at;
                longest = length;
            }
        }
        return best;
    }

    private static List<String> textsOf(String text) {
        return wordsOf(text, new StringBuilder()).stream().map(Word::text).toList();
    }

    /** The parser takes two empty lines for a semicolon, so its copy has a space at each line's end, and no comments. */
    private static List<Word> wordsOf(String sql, StringBuilder plain) {
        List<Word> words = new ArrayList<>();
        int line = 1;
        int lineStart = 0;
        for (Matcher piece = PIECE.matcher(sql); piece.find(); ) {
            String text = piece.group();
            if (piece.group("comment") != null || piece.group("space") != null) {
                plain.append(text.replaceAll("[^\\n]", " ").replace("\n", " \n"));
            } else {
                plain.append(text);
                words.add(new Word(
                        piece.group("quoted") != null ? text : text.toUpperCase(Locale.ROOT),
                        line,
                        piece.start() - lineStart + 1));
            }
            line += (int) text.chars().filter(each -> each == '\n').count();
            lineStart = text.contains("\n") ? piece.start() + text.lastIndexOf('\n') + 1 : lineStart;
        }
        return words;
    }
}
