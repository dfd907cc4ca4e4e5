package io.garblekit.cli;

import io.garblekit.protocol.Progress;

/** One line on standard error, if that is a terminal, once the work has gone on for a moment. */
final class ProgressBar implements Progress, AutoCloseable {
    private static final long QUIET_NANOS = 300_000_000;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final int WIDTH = 30;
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private long nextDraw = System.nanoTime() + QUIET_NANOS;
    private boolean drawn;

    ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public synchronized void update(String stage, long done, long total) {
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

    @Override
    public synchronized void close() {
        if (drawn) {
            terminal.err().print(ERASE_LINE);
            terminal.err().flush();
        }
    }
}
