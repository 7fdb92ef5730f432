package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.plan.Parameters;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.store.DurableFileOperations;
import weir.engine.runtime.store.HeapBudget;

class StreamLogTest {
    private static final Scan STREAM = new Scan("s", new Schema(List.of()), false, false, "ts", 0L, Parameters.NONE);

    @TempDir
    Path folder;

    private StreamLog log;

    /** A reader, with all that it has been given. */
    private final class Query implements StreamLogReader.Owner {
        final StreamLogReader reader = new StreamLogReader(log, this);
        final List<Long> times = new ArrayList<>();
        final List<Span> voids = new ArrayList<>();
        final long firstRow = log.progress().rows();
        long missedRows;
        boolean full;

        Query() {
            reader.startAtEnd();
            reader.countMissedWith((why, rows) -> missedRows += rows);
        }

        /** Gives the watermark after it. */
        long take() {
            IntakeBatch batch = requireNonNull(reader.take()).batch();
            LongStream.of(batch.rows().times()).forEach(times::add);
            batch.losses().forEach(placed -> voids.add(placed.loss().span()));
            return batch.watermark();
        }

        List<Long> drain() {
            var watermarks = new ArrayList<Long>();
            while (!reader.isEmpty()) {
                watermarks.add(take());
            }
            return watermarks;
        }

        boolean hasRowOrLossAt(long time) {
            return times.contains(time) || voids.stream().anyMatch(span -> span.start() <= time && time < span.end());
        }

        @Override
        public boolean overflows() {
            return full;
        }

        @Override
        public void warnOfOverflow() {}

        @Override
        public void warnOfDamage(long rows, String why) {}
    }

    @BeforeEach
    void open() {
        var entries = new Log<>(BacklogEntry.CODEC, new LogSegmentFolder.Numbered(folder), 400, new HeapBudget());
        log = new StreamLog(
                STREAM, entries, new StreamLog.Progress(0, 0, EventTime.BEGINNING, EventTime.BEGINNING), null);
    }

    private void row(long time) {
        log.publish(IntakeBatch.of(Batch.at(time, List.of(), 1), time), false, System.nanoTime());
    }

    private void clock(long time) {
        log.publish(IntakeBatch.nothing(time), true, System.nanoTime());
    }

    @Test
    void movesOfTheClockTakeNoRoomAndTheLastOfEachRunStillComesInItsPlace() {
        var paused = new Query();
        row(1);
        LongStream.rangeClosed(2, 1000).forEach(this::clock);
        row(2000);
        clock(3000);
        assertThat(log.entries().end().entry()).isEqualTo(2);
        assertThat(paused.drain()).containsExactly(1L, 1000L, 2000L, 3000L);
        assertThat(paused.reader.gaveOnlyTheClock()).isTrue();
    }

    @Test
    void aReaderHasCaughtUpOnlyWithTheRowsAndTheWatermarkThatTheStreamHad() {
        var behind = new Query();
        row(1);
        clock(5);
        BooleanSupplier caughtUp = behind.reader.catchingUp(() -> true);
        row(6);
        behind.take();
        assertThat(caughtUp.getAsBoolean()).isFalse();
        assertThat(behind.take()).isEqualTo(5);
        assertThat(caughtUp.getAsBoolean()).isTrue();
    }

    @Test
    void noWatermarkPassesARowThatAReaderHasNeitherHadNorBeenToldIsLost() throws IOException {
        for (int seed = 0; seed < Integer.getInteger("trials", 3); seed++) {
            open();
            var random = new Random(seed);
            var published = new ArrayList<Long>();
            var queries = new ArrayList<>(List.of(new Query()));
            for (long time = 0; time < 400; time++) {
                Query query = queries.get(random.nextInt(queries.size()));
                int action = random.nextInt(100);
                if (action < 20) {
                    row(time);
                    published.add(time);
                } else if (action < 35) {
                    clock(time);
                } else if (action < 45) {
                    query.full = !query.full;
                } else if (action < 46) {
                    queries.add(new Query());
                } else if (action < 49) {
                    for (Path segment : DurableFileOperations.list(folder, "").stream()
                            .limit(1)
                            .toList()) {
                        Files.delete(segment);
                    }
                } else if (action < 80 && !query.reader.isEmpty()) {
                    long watermark = query.take();
                    assertThat(published)
                            .as("seed %d", seed)
                            .allMatch(row -> row > watermark || query.hasRowOrLossAt(row));
                }
            }
            for (Query query : queries) {
                query.drain();
                assertThat(published).as("seed %d", seed).allMatch(query::hasRowOrLossAt);
                assertThat(query.times).as("seed %d", seed).isSorted().doesNotHaveDuplicates();
                assertThat(query.firstRow + query.times.size() + query.missedRows)
                        .as("seed %d", seed)
                        .isEqualTo(published.size());
            }
            assertThat(folder).isEmptyDirectory();
        }
    }
}
