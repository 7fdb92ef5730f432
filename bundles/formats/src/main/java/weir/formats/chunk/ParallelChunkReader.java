package weir.formats.chunk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;

/**
 * The rest of an input. Each chunk is read ahead on the guess that it starts a record and holds only plain rows. Its owner
 * either takes the next one as columns, or else reads its bytes from this stream, which pauses at the end of each.
 */
public final class ParallelChunkReader extends InputStream {
    private static final int AHEAD_FOR_EACH_HELPER = 8;

    /** After so many wrong guesses in a row, only one chunk in so many is tried. */
    private static final int PATIENCE = 16;

    /** A chunk's rows. The grid holds until the next chunk is asked for. */
    public record ChunkRows(ChunkCellOffsets grid, List<Column> columns) {}

    private record TentativeChunk(ChunkCellOffsets grid, List<BulkColumnParser.TentativeColumn> tentativeColumns) {}

    private record PendingChunk(ByteChunk chunk, FutureTask<Optional<TentativeChunk>> guess) {}

    private final InputStream in;
    private final LineAlignedChunkSplitter splitter;
    private final ChunkCellOffsets.CellSplitter cellSplitter;
    private final int[] cells;
    private final Supplier<List<BulkColumnParser>> parsers;
    private final int helperCount;
    private final Deque<PendingChunk> ahead = new ArrayDeque<>();
    private @Nullable ExecutorService helpers;
    private @Nullable ByteChunk current;
    private int given;
    private long declined;

    /**
     * @param cells the cell that each column is read from
     * @param parsers gives one for each column, as its reader stands at the moment
     */
    public ParallelChunkReader(
            InputStream in,
            ParallelReadOptions options,
            ChunkCellOffsets.CellSplitter cellSplitter,
            int[] cells,
            Supplier<List<BulkColumnParser>> parsers) {
        this.in = in;
        this.cellSplitter = cellSplitter;
        this.cells = cells;
        this.parsers = parsers;
        splitter = new LineAlignedChunkSplitter(in, options.size());
        helperCount = options.threads() - 1;
    }

    /** For when all bytes so far have been used up by whole records. Null if the next must be read as bytes. */
    public @Nullable ChunkRows take() throws IOException {
        PendingChunk next = available() > 0 ? null : advance();
        TentativeChunk tentativeChunk = next == null ? null : await(next.guess).orElse(null);
        if (tentativeChunk == null) {
            declined++;
            return null;
        }
        var columns = new ArrayList<Column>(cells.length);
        for (BulkColumnParser.TentativeColumn tentativeColumn : tentativeChunk.tentativeColumns) {
            Column column = tentativeColumn.confirm();
            if (column == null) {
                declined++;
                return null;
            }
            columns.add(column);
        }
        given += available();
        declined = 0;
        return new ChunkRows(tentativeChunk.grid, columns);
    }

    @Override
    public int available() {
        return current == null ? 0 : current.length() - given;
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (available() == 0) {
            PendingChunk next = advance();
            if (next == null) {
                return -1;
            }
            await(next.guess);
        }
        int count = Math.min(length, available());
        System.arraycopy(requireNonNull(current).bytes(), given, into, offset, count);
        given += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        if (helpers != null) {
            helpers.shutdownNow();
        }
        in.close();
    }

    /** Makes the next chunk the current one. Null at the end. */
    private @Nullable PendingChunk advance() throws IOException {
        if (current != null) {
            splitter.recycle(current);
        }
        while (ahead.isEmpty() || (ahead.size() <= helperCount * AHEAD_FOR_EACH_HELPER && splitter.isReady())) {
            ByteChunk chunk = splitter.next();
            if (chunk == null) {
                break;
            }
            begin(chunk);
        }
        PendingChunk next = ahead.poll();
        current = next == null ? null : next.chunk;
        given = 0;
        if (next == null) {
            splitter.throwAnyFailure();
        }
        return next;
    }

    private void begin(ByteChunk chunk) {
        boolean tried = chunk.endsWithLineFeed() && (declined < PATIENCE || declined % PATIENCE == 0);
        List<BulkColumnParser> ways = parsers.get();
        var tentativeChunk =
                new FutureTask<Optional<TentativeChunk>>(() -> tried ? guess(chunk, ways) : Optional.empty());
        if (tried && !ahead.isEmpty()) {
            helpers().execute(tentativeChunk);
        }
        ahead.add(new PendingChunk(chunk, tentativeChunk));
    }

    private Optional<TentativeChunk> guess(ByteChunk chunk, List<BulkColumnParser> ways) {
        ChunkCellOffsets grid = cellSplitter.cut(chunk);
        if (grid == null) {
            return Optional.empty();
        }
        var tentativeColumns = new ArrayList<BulkColumnParser.TentativeColumn>(cells.length);
        for (int column = 0; column < cells.length; column++) {
            BulkColumnParser.TentativeColumn tentativeColumn = ways.get(column).read(grid, cells[column]);
            if (tentativeColumn == null) {
                return Optional.empty();
            }
            tentativeColumns.add(tentativeColumn);
        }
        return Optional.of(new TentativeChunk(grid, tentativeColumns));
    }

    /** Rather than wait for a helper, it works on later chunks. Running a task that has been begun does nothing. */
    private Optional<TentativeChunk> await(FutureTask<Optional<TentativeChunk>> tentativeChunk)
            throws InterruptedIOException {
        tentativeChunk.run();
        for (Iterator<PendingChunk> later = ahead.iterator(); !tentativeChunk.isDone() && later.hasNext(); ) {
            later.next().guess.run();
        }
        try {
            return tentativeChunk.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("reading was stopped");
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error fatal) {
                throw fatal;
            }
            throw new IllegalStateException(failure.getCause());
        }
    }

    private ExecutorService helpers() {
        if (helpers == null) {
            helpers = Executors.newFixedThreadPool(helperCount, work -> {
                var thread = new Thread(work, "weir-reader");
                thread.setDaemon(true);
                return thread;
            });
        }
        return helpers;
    }
}
