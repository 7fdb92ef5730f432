package weir.engine.runtime.query;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.CompressedLog;
import weir.engine.runtime.history.HistoryCursor;
import weir.engine.runtime.history.RowLayout;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.store.SessionDataFolder;
import weir.support.rows.BoxedRow;

/** The changes that a query has emitted for rows that are still open. They are netted only when somebody asks. Its owner guards it. */
public final class StandingResults {
    /** How many rows are netted in the heap at once. */
    private static final int ROWS_PER_PASS = 250_000;

    private static final int ROWS_PER_BATCH = 4096;
    private static final int LEAST_ROWS_TO_COMPACT = 64 << 10;

    private final SinkColumns columns;
    private final RowLayout layout;
    private final RuntimeEnvironment environment;

    /** Whether they are the changes of a relation, whose rows stand whatever their times. */
    private final boolean ofRelation;

    private CompressedLog log;
    private long watermark = EventTime.BEGINNING;
    private long rowsAfterCompaction;

    StandingResults(SinkColumns columns, boolean ofRelation, RuntimeEnvironment environment) {
        this.columns = columns;
        this.ofRelation = ofRelation;
        this.environment = environment;
        layout = RowLayout.of(columns.schema());
        log = newLog();
    }

    private CompressedLog newLog() {
        return new CompressedLog(
                environment.dataFolder().map(SessionDataFolder::attachments).orElse(null));
    }

    SinkColumns columns() {
        return columns;
    }

    void add(Batch changes) {
        append(log, changes);
        if (ofRelation && log.end().rows() > Math.max(LEAST_ROWS_TO_COMPACT, 4 * rowsAfterCompaction)) {
            CompressedLog compacted = newLog();
            net("insert", rows -> append(compacted, rows));
            log.close();
            log = compacted;
            rowsAfterCompaction = log.end().rows();
        }
    }

    private void append(CompressedLog target, Batch changes) {
        target.append(layout, IntakeBatch.of(changes, EventTime.BEGINNING));
        target.writeSoon();
    }

    /** Rows before this are final. */
    void advance(long reached) {
        if (reached > watermark) {
            watermark = reached;
            if (!ofRelation) {
                log.forgetBefore(reached);
                log.forgetBatchesBefore(reached);
            }
        }
    }

    /** Gives each row that stands, with an op. */
    void net(String op, Consumer<Batch> taker) {
        long passes = (log.end().rows() - log.start().rows()) / ROWS_PER_PASS + 1;
        for (long pass = 0; pass < passes; pass++) {
            var rows = new BatchBuilder(columns.schema().types());
            int size = 0;
            for (Map.Entry<BoxedRow, Integer> standing : count(pass, passes).entrySet()) {
                BoxedRow row = standing.getKey();
                var values = new ArrayList<@Nullable Object>(List.of(op));
                IntStream.range(1, row.size()).forEach(column -> values.add(row.get(column)));
                for (int left = standing.getValue(); left > 0; left--) {
                    rows.addRow(row.get(0) instanceof Long time ? time : watermark, values);
                    if (++size % ROWS_PER_BATCH == 0) {
                        taker.accept(rows.build());
                        rows = new BatchBuilder(columns.schema().types());
                    }
                }
            }
            if (size % ROWS_PER_BATCH != 0) {
                taker.accept(rows.build());
            }
        }
    }

    /** How often the rows of one pass stand. Each has its time in the place of its op, or NULL in a relation. */
    private Map<BoxedRow, Integer> count(long pass, long passes) {
        var counts = new LinkedHashMap<BoxedRow, Integer>();
        long from = ofRelation ? EventTime.BEGINNING : watermark;
        try (HistoryCursor cursor = log.read(layout, new Span(from, EventTime.END), log.end())) {
            cursor.readFor(Set.of(), environment.warnings()::tell);
            for (IntakeBatch next = cursor.next(); next != null; next = cursor.next()) {
                Batch changes = next.rows();
                if (changes.isEmpty()) {
                    continue;
                }
                var keyed = new ArrayList<>(changes.columns());
                keyed.set(
                        0,
                        ofRelation
                                ? Column.repeat(Type.BIGINT, null, changes.size())
                                : new LongColumn(Type.BIGINT, changes.times(), null));
                Batch signed = RelationChanges.signed(changes);
                for (int index = 0; index < changes.size(); index++) {
                    BoxedRow row = BoxedRow.of(keyed, index);
                    if (changes.times()[index] >= from
                            && Math.floorMod((row.hashCode() * 0x9E3779B1L) >> 16, passes) == pass) {
                        counts.merge(
                                row,
                                signed.isRetraction(index) ? -1 : 1,
                                (one, other) -> one + other == 0 ? null : one + other);
                    }
                }
            }
        }
        return counts;
    }

    /** Gives the attachments that it has named. */
    List<String> save(StateWriter out) {
        columns.write(out);
        out.writeBoolean(ofRelation);
        out.writeLong(watermark);
        out.writeLong(rowsAfterCompaction);
        return log.save(out);
    }

    static StandingResults restore(StateReader in, RuntimeEnvironment environment) {
        var results = new StandingResults(SinkColumns.read(in), in.readBoolean(), environment);
        results.watermark = in.readLong();
        results.rowsAfterCompaction = in.readLong();
        results.log.restore(in);
        return results;
    }

    void close() {
        log.close();
    }
}
