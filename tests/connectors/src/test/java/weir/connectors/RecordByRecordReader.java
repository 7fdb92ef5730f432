package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.kit.Tail;

/** Reads a source one record at a time. A row is its values, a broken one starts with "?", and an interruption with "!". */
final class RecordByRecordReader implements AutoCloseable {
    static final String END = "the end";

    final Source source;

    private final Deque<String> read = new ArrayDeque<>();

    RecordByRecordReader(Source source) {
        this.source = source;
    }

    String next() throws InterruptedException {
        Tail.await("a record came", () -> !read.isEmpty() || poll());
        return read.remove();
    }

    List<String> next(int count) throws InterruptedException {
        var all = new ArrayList<String>();
        while (all.size() < count) {
            all.add(next());
        }
        return all;
    }

    /** Reads on until something holds, and demands that nothing comes meanwhile. */
    void quietUntil(String what, BooleanSupplier holds) throws InterruptedException {
        Tail.await(what, () -> poll() || holds.getAsBoolean());
        assertThat(read).isEmpty();
    }

    void quietUntilCaughtUp() throws InterruptedException {
        quietUntil("it caught up", () -> source.isCaughtUp(0));
    }

    /** Closes it as a swap would, and gives its position. */
    byte[] leave() throws IOException {
        assertThat(source.hangUp()).isFalse();
        assertThat(read).isEmpty();
        byte[] position = source.position();
        source.close();
        return position;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private boolean poll() {
        Records records;
        try {
            records = source.read(1);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        if (records == null) {
            return read.add(END);
        }
        records.interruption().ifPresent(reason -> read.add("! " + reason));
        IntStream.range(0, records.size()).forEach(row -> read.add(textOf(records, row)));
        return !read.isEmpty();
    }

    private static String textOf(Records records, int row) {
        return records.flaws().stream()
                .filter(flaw -> flaw.row() == row)
                .map(flaw -> "? " + records.position(row) + " " + flaw.detail())
                .findFirst()
                .orElseGet(() -> records.columns().stream()
                        .map(column -> String.valueOf(column.value(row)))
                        .collect(Collectors.joining(" ")));
    }
}
