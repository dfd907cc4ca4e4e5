package io.garblekit.program;

import io.garblekit.protocol.Progress;

/** One line on standard error, if that is a terminal, once the work has gone on for a moment. Elsewhere only rows are reported, and seldom. */
public final class ProgressBar implements Progress, AutoCloseable {
    private static final long QUIET_NANOS = 300_000_000;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final long LOG_NANOS = 10_000_000_000L;
    private static final int WIDTH = 30;
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private long nextDraw = System.nanoTime() + QUIET_NANOS;
    private long nextLog = System.nanoTime() + LOG_NANOS;
    private boolean drawn;
    private boolean countsRows;

    public ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public synchronized void update(String stage, long done, long total) {
        if (!countsRows) {
            draw(stage, done, total);
        }
    }

    /** From now on the stages of each batch are not shown. */
    public synchronized void rows(long done, long total) {
        countsRows = true;
        String count = Terminal.format("%,d of %,d rows", done, total);
        draw(count, done, total);
        if (!terminal.errIsTerminal() && System.nanoTime() - nextLog >= 0) {
            nextLog = System.nanoTime() + LOG_NANOS;
            terminal.err().println(count);
        }
    }

    public synchronized void say(String line) {
        close();
        terminal.err().println(line);
    }

    @Override
    public synchronized void close() {
        if (drawn) {
            terminal.err().print(ERASE_LINE);
            terminal.err().flush();
        }
    }

    private void draw(String stage, long done, long total) {
        long now = System.nanoTime();
        if (terminal.errIsTerminal() && now - nextDraw >= 0) {
            nextDraw = now + REDRAW_NANOS;
            drawn = true;
            int filled = (int) (WIDTH * done / total);
            String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
            terminal.err().print(ERASE_LINE + Terminal.format("[%s] %3d%% %s", bar, 100 * done / total, stage));
            terminal.err().flush();
        }
    }
}
