package io.garblekit.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Draws the performance page's comparison with the peers. Run this file with `java`, from the project's root. */
public final class Chart {
    static final Path PAGE = Path.of("docs", "performance.md");
    static final Path PICTURE = Path.of("docs", "performance.svg");

    /** Work, our figure, two cells that the chart leaves out, the peer, its figure, and our speed over the peer's. */
    private static final Pattern ROW = Pattern.compile(
            "^\\| ([^|\\n]+) \\| ([\\d.]+) ([^|\\n]+) \\|[^|\\n]+\\|[^|\\n]+\\| ([^|\\n]+) \\| ([\\d.]+) \\| ([\\d.]+) \\|$",
            Pattern.MULTILINE);

    private static final int LEFT = 430;
    private static final int TOP = 60;
    private static final int LINE = 22;
    private static final int PER_DOUBLING = 100;
    private static final double LOWEST = 0.5;
    private static final double HIGHEST = 8;

    /** {@code speed} follows from the two figures; {@code stated} is what the page says of it. */
    record Row(String label, double speed, double stated) {}

    private Chart() {}

    public static void main(String[] arguments) throws IOException {
        Files.writeString(PICTURE, draw(rowsOf(Files.readString(PAGE))));
    }

    static List<Row> rowsOf(String page) {
        return ROW.matcher(page)
                .results()
                .map(row -> {
                    double ratio = Double.parseDouble(row.group(2)) / Double.parseDouble(row.group(5));
                    return new Row(
                            row.group(1).replace("`", "") + " (" + row.group(4) + ")",
                            row.group(3).equals("ms") ? 1 / ratio : ratio,
                            Double.parseDouble(row.group(6)));
                })
                .toList();
    }

    static String draw(List<Row> rows) {
        int bottom = TOP + rows.size() * LINE;
        StringBuilder svg =
                new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' font-family='sans-serif' font-size='12'");
        svg.append(" viewBox='0 0 " + (x(HIGHEST) + 60) + " " + (bottom + 10) + "'>\n");
        svg.append("<rect width='100%' height='100%' fill='white'/>\n");
        svg.append(text(10, 20, "start", "Our speed over the peer's. Blue is faster, and orange slower."));
        for (double tick = LOWEST; tick <= HIGHEST; tick *= 2) {
            svg.append(box(x(tick), TOP - 6, 1, bottom - TOP + 6, tick == 1 ? "#555" : "#ddd"));
            svg.append(text(
                    x(tick), TOP - 12, "middle", (tick < 1 ? "1/" + Math.round(1 / tick) : Math.round(tick)) + "×"));
        }
        for (int i = 0; i < rows.size(); i++) {
            svg.append(bar(rows.get(i), TOP + i * LINE));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(Row row, int y) {
        int end = x(row.speed());
        String colour = row.speed() >= 1 ? "#2b6cb0" : "#dd8a2e";
        return text(LEFT - 10, y + 12, "end", row.label().replace("&", "&amp;").replace("<", "&lt;"))
                + box(Math.min(x(1), end), y + 1, Math.abs(end - x(1)), 14, colour)
                + text(x(HIGHEST) + 50, y + 12, "end", String.format(Locale.ROOT, "%.2f", row.speed()));
    }

    private static int x(double speed) {
        return LEFT + (int) Math.round(PER_DOUBLING * StrictMath.log(speed / LOWEST) / StrictMath.log(2));
    }

    private static String box(int x, int y, int width, int height, String colour) {
        return String.format(
                Locale.ROOT, "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n", x, y, width, height, colour);
    }

    private static String text(int x, int y, String anchor, String words) {
        return String.format(Locale.ROOT, "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words);
    }
}
