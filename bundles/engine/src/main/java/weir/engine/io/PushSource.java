package weir.engine.io;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Inlet;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.time.EventTime;

/** A short queue between a program and its job. */
final class PushSource implements Source, Inlet, Queueing {
    private static final int WAITING_PUSHES = 16;
    private static final long PATIENCE_MILLIS = 20;

    private final String name;
    private final List<Type> types;
    private final BlockingQueue<Push> queue = new ArrayBlockingQueue<>(WAITING_PUSHES);

    /** Held while a push waits for room, so that no push can slip in behind the end. */
    private final ReentrantLock door = new ReentrantLock();

    private boolean ended;
    private volatile boolean closed;
    private volatile Runnable wake = () -> {};
    private long given;
    private long lastArrival;

    /** Columns, or with none, a watermark. */
    private record Push(List<Column> columns, long watermark, long arrival) {
        Push(List<Column> columns, long watermark) {
            this(columns, watermark, System.nanoTime());
        }
    }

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
            enqueue(new Push(rows, EventTime.BEGINNING));
        }
    }

    @Override
    public void pushRow(@Nullable Object... values) throws InterruptedException {
        if (values.length != types.size()) {
            throw new IllegalArgumentException(name + " takes " + types.size() + " values, not " + values.length);
        }
        push(IntStream.range(0, values.length)
                .mapToObj(index -> Column.repeat(types.get(index), boxed(values[index], index), 1))
                .toList());
    }

    private @Nullable Object boxed(@Nullable Object value, int index) {
        Type type = types.get(index);
        boolean whole = value instanceof Long || value instanceof Integer;
        Object boxed = switch (type) {
            case BIGINT -> whole && value instanceof Number number ? (Object) number.longValue() : null;
            case TIMESTAMP ->
                value instanceof Instant time ? (Object) time.toEpochMilli() : value instanceof Long ? value : null;
            case DOUBLE -> value instanceof Number number ? (Object) number.doubleValue() : null;
            case STRING -> value instanceof String ? value : null;
            case BOOLEAN -> value instanceof Boolean ? value : null;
        };
        if (boxed == null && value != null) {
            throw new IllegalArgumentException("value " + (index + 1) + " of " + name + " is a " + type + ", not a "
                    + value.getClass().getSimpleName());
        }
        return boxed;
    }

    @Override
    public void advance(long watermark) throws InterruptedException {
        if (watermark > EventTime.LIMIT) {
            throw new IllegalArgumentException("no row can be as late as " + watermark + "; end the stream instead");
        }
        enqueue(new Push(List.of(), watermark));
    }

    @Override
    public void end() throws InterruptedException {
        enqueue(new Push(List.of(), EventTime.END));
    }

    private void enqueue(Push push) throws InterruptedException {
        door.lockInterruptibly();
        try {
            do {
                if (ended || closed) {
                    throw new IllegalStateException(
                            ended ? name + " has ended" : "the queries that read " + name + " have stopped");
                }
            } while (!queue.offer(push, PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
            ended = push.watermark == EventTime.END;
            wake.run();
        } finally {
            door.unlock();
        }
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
        Push push = queue.poll();
        if (push == null) {
            return Records.none();
        }
        lastArrival = push.arrival;
        List<Column> columns = push.columns;
        if (columns.isEmpty()) {
            return push.watermark == EventTime.END ? null : Records.reaching(push.watermark);
        }
        var positions = new long[columns.get(0).size()];
        for (int row = 0; row < positions.length; row++) {
            positions[row] = given + row + 1;
        }
        given += positions.length;
        return new Records(
                columns,
                positions,
                List.of(),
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
            return true;
        } finally {
            door.unlock();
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
