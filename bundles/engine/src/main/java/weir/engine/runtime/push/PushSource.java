package weir.engine.runtime.push;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Inlet;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.time.EventTime;
import weir.engine.runtime.live.BufferingSource;

/** A short queue between a program and its job. Single rows share a place in it, and can be read as soon as they are there. */
final class PushSource implements Source, Inlet, BufferingSource {
    private static final int WAITING_PUSHES = 32;

    /** Waking a pusher costs as much as a thousand rows, so room is given back in lots. */
    private static final int FREED_AT_ONCE = 16;

    private static final long PATIENCE_MILLIS = 20;

    /**
     * While rows come faster than they are read, the reader sleeps until this long after its last read. It then takes many at once, and the
     * pusher need neither wake it nor share its memory with it.
     */
    private static final long GATHERING_NANOS = 40_000;

    private static final int SMALLEST_TRAY = 4;
    private static final int LARGEST_TRAY = 4096;

    private final String name;
    private final List<Type> types;
    private final Queue<QueuedPush> queue = new ConcurrentLinkedQueue<>();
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

    private @Nullable QueuedPush head;
    private int freed;
    private long gatherUntil = System.nanoTime();
    private long given;
    private long lastArrival;

    private sealed interface PushedItem {}

    private record PushedColumns(List<Column> columns) implements PushedItem {}

    private record PushedRows(PushedRowBuffer rowBuffer) implements PushedItem {}

    private record PushedWatermark(long time) implements PushedItem {}

    private record QueuedPush(PushedItem push, long arrival) {}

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
            enqueue(new PushedColumns(rows));
        }
    }

    @Override
    public void pushRow(@Nullable Object... values) throws InterruptedException {
        if (values.length != types.size()) {
            throw new IllegalArgumentException(name + " takes " + types.size() + " values, not " + values.length);
        }
        requireRoom();
        PushedRowBuffer rowBuffer = open;
        if (rowBuffer == null || closed || !rowBuffer.add(values)) {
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
                var rowBuffer = new PushedRowBuffer(
                        name, types, last == null ? SMALLEST_TRAY : Math.min(LARGEST_TRAY, 2 * last.capacity()));
                enqueue(new PushedRows(rowBuffer));
                open = rowBuffer;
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
        enqueue(new PushedWatermark(watermark));
    }

    @Override
    public void end() throws InterruptedException {
        enqueue(new PushedWatermark(EventTime.END));
    }

    private void enqueue(PushedItem push) throws InterruptedException {
        var queuedPush = new QueuedPush(push, System.nanoTime());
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
            queue.add(queuedPush);
            ended = push instanceof PushedWatermark watermark && watermark.time == EventTime.END;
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
        QueuedPush next = head;
        while (next == null || (next.push instanceof PushedRows rows && rows.rowBuffer.isSpent())) {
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
        if (next.push instanceof PushedRows rows) {
            return take(rows.rowBuffer, next.arrival);
        }
        head = null;
        lastArrival = next.arrival;
        if (next.push instanceof PushedWatermark watermark) {
            // Once it has hung up, null would only say that it holds no more.
            return watermark.time == EventTime.END && !closed ? null : Records.reaching(watermark.time);
        }
        return records(((PushedColumns) next.push).columns);
    }

    private @Nullable Records take(PushedRowBuffer rowBuffer, long opened) {
        if (rowBuffer.equals(open)) {
            LockSupport.parkNanos(gatherUntil - System.nanoTime());
        }
        if (!rowBuffer.hasRows()) {
            resting = true;
            // A row that came just now has woken nobody.
            if (!rowBuffer.hasRows()) {
                return rowBuffer.isSpent() ? read(0) : Records.none();
            }
        }
        lastArrival = rowBuffer.isBegun() && trayArrival - opened > 0 ? trayArrival : opened;
        long now = System.nanoTime();
        trayArrival = now;
        Records rows = records(rowBuffer.take());
        gatherUntil = rows.size() > 1 ? now + GATHERING_NANOS : now;
        return rows;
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
        PushedRowBuffer rowBuffer = open;
        open = null;
        if (rowBuffer != null) {
            rowBuffer.seal();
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
