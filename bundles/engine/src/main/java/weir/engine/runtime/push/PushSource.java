package weir.engine.runtime.push;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Inlet;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.time.EventTime;
import weir.engine.runtime.source.BufferingSource;

/** A short queue between a program and its job. Single rows share a place in it, and can be read as soon as they are there. */
final class PushSource implements Source, Inlet, BufferingSource {
    private static final int WAITING_PUSHES = 32;

    /** Waking a pusher costs as much as a thousand rows, so room is given back in lots. */
    private static final int FREED_AT_ONCE = 16;

    private static final long PATIENCE_MILLIS = 20;
    private static final int SMALLEST_TRAY = 4;
    private static final int LARGEST_TRAY = 4096;

    private final String name;
    private final List<Type> types;
    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
    private final Semaphore room = new Semaphore(WAITING_PUSHES);

    /** Held while a push waits for room, so that no push can slip in behind the end. */
    private final ReentrantLock door = new ReentrantLock();

    private boolean ended;

    /** The last in the queue, while it takes rows. */
    private volatile @Nullable PushedRowBuffer open;

    private volatile boolean closed;
    private volatile Runnable wake = () -> {};
    private volatile Supplier<String> refusal = () -> "";

    /** Whether the reader has found nothing, and has not been woken since. */
    private volatile boolean resting;

    /** No row of the open tray that is yet to be read came before this. */
    private volatile long trayArrival = System.nanoTime();

    private @Nullable Waiting head;
    private int freed;
    private long given;
    private long lastArrival;

    private sealed interface Push {}

    private record Columns(List<Column> columns) implements Push {}

    private record Rows(PushedRowBuffer tray) implements Push {}

    private record Watermark(long time) implements Push {}

    private record Waiting(Push push, long arrival) {}

    PushSource(String name, List<Type> types) {
        this.name = name;
        this.types = types;
    }

    @Override
    public void push(List<? extends Column> columns) throws InterruptedException {
        List<Column> rows = List.copyOf(columns);
        List<Type> pushed = rows.stream().map(Column::type).toList();
        if (!pushed.equals(types)) {
            throw new IllegalArgumentException(name + " takes columns of the types " + types + ", not " + pushed);
        }
        if (rows.stream().anyMatch(column -> column.size() != rows.get(0).size())) {
            throw new IllegalArgumentException("the columns for " + name + " differ in length");
        }
        if (rows.get(0).size() > 0) {
            enqueue(new Columns(rows));
        }
    }

    @Override
    public void pushRow(@Nullable Object... values) throws InterruptedException {
        if (values.length != types.size()) {
            throw new IllegalArgumentException(name + " takes " + types.size() + " values, not " + values.length);
        }
        requireRoom();
        PushedRowBuffer tray = open;
        if (tray == null || closed || !tray.add(values)) {
            addToNewTray(values);
        }
        if (resting) {
            trayArrival = System.nanoTime();
            resting = false;
            wake.run();
        }
    }

    /** Trays grow while they are filled, so a row between two other pushes takes little room. */
    private void addToNewTray(@Nullable Object[] values) throws InterruptedException {
        door.lockInterruptibly();
        try {
            for (PushedRowBuffer last = open; last == null || closed || !last.add(values); last = open) {
                var tray = new PushedRowBuffer(
                        name, types, last == null ? SMALLEST_TRAY : Math.min(LARGEST_TRAY, 2 * last.capacity()));
                enqueue(new Rows(tray));
                open = tray;
            }
        } finally {
            door.unlock();
        }
    }

    @Override
    public void advance(long watermark) throws InterruptedException {
        if (watermark > EventTime.LIMIT) {
            throw new IllegalArgumentException("no row can be as late as " + watermark + "; end the stream instead");
        }
        enqueue(new Watermark(watermark));
    }

    @Override
    public void end() throws InterruptedException {
        enqueue(new Watermark(EventTime.END));
    }

    private void enqueue(Push push) throws InterruptedException {
        var waiting = new Waiting(push, System.nanoTime());
        door.lockInterruptibly();
        try {
            sealTray();
            do {
                if (ended || closed) {
                    throw new IllegalStateException(
                            ended ? name + " has ended" : "the queries that read " + name + " have stopped");
                }
                requireRoom();
            } while (!room.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
            queue.add(waiting);
            ended = push instanceof Watermark watermark && watermark.time == EventTime.END;
            wake.run();
        } finally {
            door.unlock();
        }
    }

    private void requireRoom() {
        String why = refusal.get();
        if (!why.isEmpty()) {
            throw new IllegalStateException(name + " takes nothing for now, so push this again later: " + why);
        }
    }

    @Override
    public void refuseWhile(Supplier<String> reason) {
        refusal = reason;
    }

    @Override
    public boolean isFinite() {
        return false;
    }

    @Override
    public void whenReady(Runnable onPush) {
        wake = onPush;
    }

    @Override
    public void open(byte @Nullable [] position) {}

    @Override
    public @Nullable Records read(int most) {
        Waiting next = head;
        while (next == null || (next.push instanceof Rows rows && rows.tray.isSpent())) {
            next = queue.poll();
            head = next;
            if (next == null) {
                resting = true;
                return Records.none();
            }
            if (++freed == FREED_AT_ONCE) {
                room.release(freed);
                freed = 0;
            }
        }
        if (next.push instanceof Rows rows) {
            return take(rows.tray, next.arrival);
        }
        head = null;
        lastArrival = next.arrival;
        if (next.push instanceof Watermark watermark) {
            // Once it has hung up, null would only say that it holds no more.
            return watermark.time == EventTime.END && !closed ? null : Records.reaching(watermark.time);
        }
        return records(((Columns) next.push).columns);
    }

    private @Nullable Records take(PushedRowBuffer tray, long opened) {
        if (!tray.hasRows()) {
            resting = true;
            // A row that came just now has woken nobody.
            if (!tray.hasRows()) {
                return tray.isSpent() ? read(0) : Records.none();
            }
        }
        lastArrival = tray.isBegun() && trayArrival - opened > 0 ? trayArrival : opened;
        trayArrival = System.nanoTime();
        return records(tray.take());
    }

    private Records records(List<Column> columns) {
        int size = columns.get(0).size();
        given += size;
        return Records.successive(
                columns,
                size,
                given - size + 1,
                row -> columns.stream()
                        .map(column -> Objects.toString(column.value(row), ""))
                        .collect(joining(",")),
                name);
    }

    /** What has been pushed is still read. */
    @Override
    public boolean hangUp() {
        closed = true;
        door.lock();
        try {
            sealTray();
            return true;
        } finally {
            door.unlock();
        }
    }

    private void sealTray() {
        PushedRowBuffer tray = open;
        open = null;
        if (tray != null) {
            tray.seal();
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public long lastArrival() {
        return lastArrival;
    }
}
