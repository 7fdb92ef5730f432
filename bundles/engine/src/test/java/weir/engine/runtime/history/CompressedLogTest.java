package weir.engine.runtime.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StateFileException;

class CompressedLogTest {
    private static final Schema COLUMNS = Schema.of(
            new Field("a", Type.BIGINT),
            new Field("b", Type.DOUBLE),
            new Field("c", Type.STRING),
            new Field("d", Type.BOOLEAN));
    private static final RowLayout LAYOUT = new RowLayout(COLUMNS, COLUMNS.names(), "", 3);
    private static final Span ALL = new Span(EventTime.BEGINNING, EventTime.END);

    @TempDir
    Path folder;

    private long watermark;

    @Test
    void rowsLossesAndWatermarksComeBackInTheirOrderAcrossRestoresOfTheLogAndOfItsReader() {
        try (var data = SessionDataFolder.open(folder, new HashSet<>())) {
            for (int seed = 0; seed < Integer.getInteger("trials", 40); seed++) {
                var random = new SplittableRandom(seed);
                var log = new CompressedLog(data.attachments());
                var written = new ArrayList<IntakeBatch>();
                watermark = random.nextInt(-100, 100);
                for (int left = random.nextInt(1, 12); left > 0; left--) {
                    written.add(randomBatch(random));
                    log.append(LAYOUT, written.get(written.size() - 1));
                    if (random.nextInt(3) == 0) {
                        log = restored(log, data);
                    }
                }
                // A watermark that no row or loss follows is left to whoever reads on.
                written.add(IntakeBatch.nothing(watermark)
                        .with(IntakeBatch.lossOf(Loss.Reason.LATE, new Span(0, 1), "last")));
                log.append(LAYOUT, written.get(written.size() - 1));

                var read = new ArrayList<IntakeBatch>();
                HistoryCursor cursor = log.read(LAYOUT, ALL, log.end());
                long stop = random.nextLong(log.end().rows() + 1);
                for (IntakeBatch next = cursor.next(stop); next != null; next = cursor.next(stop)) {
                    read.add(next);
                }
                assertThat(cursor.position().rows()).isEqualTo(stop);
                cursor = HistoryCursor.restore(
                        ImmutableStateBytes.of(cursor::save).reader(), restored(log, data), LAYOUT);
                for (IntakeBatch next = cursor.next(); next != null; next = cursor.next()) {
                    read.add(next);
                }
                assertThat(events(read)).as("seed %d", seed).isEqualTo(events(written));
            }
        }
    }

    @Test
    void rowsWaitInMemoryWhileTheDiskTakesNothing() throws IOException {
        try (var data = SessionDataFolder.open(folder, new HashSet<>())) {
            var log = new CompressedLog(data.attachments());
            Batch rows = Batch.at(
                    1,
                    COLUMNS.types().stream()
                            .map(type -> Column.repeat(type, null, 5000))
                            .toList(),
                    5000);
            log.append(LAYOUT, IntakeBatch.of(rows, -2));
            Files.delete(data.attachments().pathOf(""));
            assertThatThrownBy(() -> log.save(new StateWriter())).isInstanceOf(StateFileException.class);

            Files.createDirectory(data.attachments().pathOf(""));
            HistoryCursor cursor = restored(log, data).read(LAYOUT, ALL, log.end());
            assertThat(events(List.of(cursor.next(), cursor.next())))
                    .isEqualTo(events(List.of(IntakeBatch.of(rows, -2))));
        }
    }

    private static CompressedLog restored(CompressedLog log, SessionDataFolder data) {
        var copy = new CompressedLog(data.attachments());
        copy.restore(ImmutableStateBytes.of(log::save).reader());
        log.closeWriter();
        return copy;
    }

    /** Each row and loss, with the watermark before it. */
    private static List<Object> events(List<IntakeBatch> batches) {
        var events = new ArrayList<Object>();
        long mark = EventTime.BEGINNING;
        for (IntakeBatch batch : batches) {
            for (int row = 0; row <= batch.rows().size(); row++) {
                for (IntakeBatch.PositionedLoss placed : batch.losses()) {
                    if (placed.after() == row) {
                        events.add(List.of(mark, placed.loss()));
                    }
                }
                if (row < batch.rows().size()) {
                    events.add(List.of(
                            mark, batch.rows().times()[row], batch.rows().row(row)));
                    mark = batch.marks()[row];
                }
            }
            mark = batch.watermark();
        }
        return events;
    }

    private IntakeBatch randomBatch(SplittableRandom random) {
        int size = new int[] {0, 1, 2, 30, 3000}[random.nextInt(5)];
        LongSupplier numbers = List.<LongSupplier>of(
                        random::nextLong,
                        () -> 7,
                        () -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE,
                        () -> 1000L * random.nextInt(-300, 300),
                        () -> watermark * 1_000_003)
                .get(random.nextInt(5));
        double[] odd = {-0.0, Double.NaN, Double.NEGATIVE_INFINITY, 1e300, 0.1 + 0.2};
        int kind = random.nextInt(3);
        int nulls = new int[] {1, 3, 1 << 30}[random.nextInt(3)];
        var rows = new BatchBuilder(COLUMNS.types());
        var marks = new long[size];
        for (int row = 0; row < size; row++) {
            long time = watermark + random.nextInt(6);
            watermark = Math.max(watermark, time - 3);
            marks[row] = watermark;
            long number = numbers.getAsLong();
            List<Object> values = Arrays.asList(
                    number,
                    kind == 0
                            ? number % 1000 / 100.0
                            : kind == 1 ? random.nextDouble() : odd[random.nextInt(odd.length)],
                    kind == 0 ? "" : "gerät-" + number % 500,
                    random.nextBoolean());
            values.replaceAll(value -> random.nextInt(nulls) == 0 ? null : value);
            rows.addRow(time, values);
        }
        watermark += random.nextInt(2);
        List<IntakeBatch.PositionedLoss> losses = random.ints(random.nextInt(3), 0, size + 1)
                .sorted()
                .mapToObj(after -> new IntakeBatch.PositionedLoss(
                        after, IntakeBatch.lossOf(Loss.Reason.UNREADABLE, new Span(after, after + 1), "why")))
                .toList();
        return new IntakeBatch(rows.build(), marks, losses, watermark);
    }
}
