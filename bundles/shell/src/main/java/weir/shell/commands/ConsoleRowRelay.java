package weir.shell.commands;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.IntStream;

/**
 * Carries a query's printed rows to a console on a thread that nobody interrupts, since an interrupt during a write would close
 * Gogo's output for good.
 */
final class ConsoleRowRelay extends OutputStream {
    private static final int MOST_WAITING = 256;
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
    private final boolean skips;
    private final Thread thread;
    private long skippedLines;
    private volatile boolean closed;

    /** @param skips whether to leave out what the console is too slow for, and not hold up the query */
    ConsoleRowRelay(PrintStream out, boolean skips) {
        this.skips = skips;
        thread = new Thread(() -> carry(out), "weir-relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    /** Only whole lines are passed on, so that none is cut by a skip. */
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        int end = offset + length;
        while (end > offset && bytes[end - 1] != '\n') {
            end--;
        }
        lines.write(bytes, offset, end - offset);
        if (end > offset) {
            pass();
        }
        lines.write(bytes, end, offset + length - end);
    }

    private void pass() throws InterruptedIOException {
        byte[] text = lines.toByteArray();
        lines.reset();
        if (closed) {
            return;
        }
        if (skips && waiting.remainingCapacity() < (skippedLines == 0 ? 3 : MOST_WAITING / 2)) {
            skippedLines += IntStream.range(0, text.length)
                    .filter(at -> text[at] == '\n')
                    .count();
            return;
        }
        tellOfSkips();
        put(text);
    }

    private void tellOfSkips() throws InterruptedIOException {
        if (skippedLines > 0) {
            put(String.format(Locale.ROOT, "(%,d lines came too fast to show)\n", skippedLines)
                    .getBytes(StandardCharsets.UTF_8));
            skippedLines = 0;
        }
    }

    private void put(byte[] text) throws InterruptedIOException {
        try {
            waiting.put(text);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("printing was stopped");
        }
    }

    /** Waits until all has been shown. */
    void drain() throws InterruptedException, InterruptedIOException {
        synchronized (this) {
            tellOfSkips();
            closed = true;
        }
        waiting.put(END);
        thread.join();
    }

    /** Gives up what has not been shown. */
    @Override
    public void close() {
        closed = true;
        do {
            waiting.clear();
        } while (!waiting.offer(END));
    }

    private void carry(PrintStream out) {
        try {
            for (byte[] text = waiting.take(); text.length > 0; text = waiting.take()) {
                out.write(text, 0, text.length);
                out.flush();
            }
        } catch (InterruptedException unexpected) {
            Thread.currentThread().interrupt();
        }
    }
}
