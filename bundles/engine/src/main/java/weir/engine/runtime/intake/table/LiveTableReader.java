package weir.engine.runtime.intake.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Records;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.ValidatedRecords;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.source.OpenedSourceConnection;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.support.rows.BoxedRow;

/** One connection to the source of a live table, with the rows that stand. One thread at a time uses it. */
final class LiveTableReader implements Closeable {
    private final String name;
    private final Schema schema;
    private final int[] key;
    private final Warnings warnings;
    private final SourceReader reader;
    private final LastTableRows rows;

    /** The partitions that have once given all they had. A busy source may never have all of them so at once. */
    private final BitSet caughtUp = new BitSet();

    private boolean hasEnded;

    /**
     * The rows of a table at a place in its source.
     *
     * @param taken by the clock
     */
    record Version(Batch rows, ImmutableStateBytes place, long taken) {
        void write(StateWriter out) {
            out.writeBatch(rows);
            out.writeBytes(place.array());
            out.writeLong(taken);
        }

        static Version read(StateReader in) {
            return new Version(in.readBatch(), new ImmutableStateBytes(in.readBytes()), in.readLong());
        }
    }

    LiveTableReader(Scan table, RuntimeEnvironment environment) {
        name = table.name();
        schema = table.schema();
        key = schema.indexesOf(table.key());
        warnings = environment.warnings();
        reader = new SourceReader(new Scan(name, table.schema(), true, false, null, null, table.source()), environment);
        rows = new LastTableRows(table, environment);
    }

    SourceReader source() {
        return reader;
    }

    /** @param from null for the start of the source */
    void open(@Nullable Version from, Runnable wake) throws IOException {
        if (from != null) {
            rows.add(from.rows);
            reader.restorePlace(from.place.reader());
        }
        reader.openSource().open(wake);
    }

    /** Takes in some records, and tells whether there were any. */
    boolean read() throws IOException {
        Records records = hasEnded ? null : reader.read();
        if (records == null) {
            hasEnded = true;
            return false;
        }
        records.interruption().ifPresent(reader::warnOfInterruption);
        ValidatedRecords validated = reader.validate(records);
        int added = 0;
        for (RejectedRow rejected : validated.rejectedRows()) {
            BoxedRow cells = BoxedRow.ofValues(rejected.cells().toArray());
            if (rejected.detail().startsWith(Records.Flaw.REMOVAL)
                    && !cells.select(key).hasNull()) {
                rows.add(validated.rows().slice(added, rejected.before()));
                added = rejected.before();
                rows.remove(Batch.at(EventTime.BEGINNING, BoxedRow.toColumns(schema.types(), List.of(cells)), 1));
            } else {
                setAside(rejected, records.origin());
            }
        }
        rows.add(validated.rows().slice(added, validated.rows().size()));
        OpenedSourceConnection source = reader.openSource();
        for (int partition = 0; partition < source.partitions(); partition++) {
            if (source.isCaughtUp(partition)) {
                caughtUp.set(partition);
            }
        }
        return !records.isNone();
    }

    private void setAside(RejectedRow row, String origin) {
        if (row.reason().isDrop()) {
            warnings.warn(
                    "rows set aside by " + name,
                    origin + ":" + row.position() + ": " + name + " has set a row aside, which replaces none: "
                            + row.detail().replaceAll("\\p{Cc}", " "));
        }
    }

    /** Whether it has read all that the source held when it was opened. */
    boolean hasCaughtUp() {
        return hasEnded
                || (!caughtUp.isEmpty()
                        && caughtUp.cardinality() == reader.openSource().partitions());
    }

    long count() {
        return reader.count();
    }

    /** The place is never acknowledged, since a source must be able to give a table's rows again. */
    Version version(long now) throws IOException {
        var out = new StateWriter();
        var unused = reader.savePlace(out);
        return new Version(rows.standing(), new ImmutableStateBytes(out.toBytes()), now);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
