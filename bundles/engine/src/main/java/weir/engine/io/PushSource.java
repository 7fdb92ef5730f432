package weir.engine.io;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Inlet;
import weir.api.io.Records;
import weir.api.io.Source;

/** A short queue between a program and its job. */
final class PushSource implements Source, Inlet {
    private static final int WAITING_PUSHES = 16;
    private static final long PATIENCE_MILLIS = 20;
    private static final List<Column> END = List.of();

    private final String name;
    private final List<Type> types;
    private final BlockingQueue<List<Column>> queue = new ArrayBlockingQueue<>(WAITING_PUSHES);

    /** Held while a push waits for room, so that no push can slip in behind the end. */
    private final ReentrantLock door = new ReentrantLock();

    private boolean ended;
    private volatile boolean closed;
    private volatile Runnable wake = () -> {};
    private long given;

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
        enqueue(rows);
    }

    @Override
    public void end() throws InterruptedException {
        enqueue(END);
    }

    private void enqueue(List<Column> rows) throws InterruptedException {
        door.lockInterruptibly();
        try {
            do {
                if (ended || closed) {
                    throw new IllegalStateException(
                            ended ? name + " has ended" : "the queries that read " + name + " have stopped");
                }
            } while (!queue.offer(rows, PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
            ended = rows.isEmpty();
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
        List<Column> columns = queue.poll();
        if (columns == null) {
            return Records.none();
        }
        if (columns.isEmpty()) {
            return null;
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

    @Override
    public void close() {
        closed = true;
    }
}
