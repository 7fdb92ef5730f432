package weir.engine.runtime.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.catalog.Catalog;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/** The rows that a refreshed table has had, for as long as rows of a stream are kept that met them. Any thread may call it. */
public final class TableVersions {
    private final CompressedLog log;
    private final RowLayout layout;
    private final String source;
    private final List<Version> versions = new ArrayList<>();
    private @Nullable Batch latest;
    private boolean isLogged = true;

    /**
     * @param number it rises with each version of any table, and is the time of its rows in the log
     * @param rows by the keys of the streams, how many rows their histories had when it came
     */
    public record Version(long number, int size, Map<String, Long> rows) {
        public long rowOf(String stream) {
            return rows.getOrDefault(Catalog.key(stream), 0L);
        }
    }

    TableVersions(CheckpointAttachedFiles attachments, RowLayout layout, String source) {
        log = new CompressedLog(attachments);
        this.layout = layout;
        this.source = source;
    }

    boolean isOf(RowLayout otherLayout, String otherSource) {
        return layout.equals(otherLayout) && source.equals(otherSource);
    }

    CompressedLog log() {
        return log;
    }

    /** The oldest first. */
    public synchronized List<Version> all() {
        return List.copyOf(versions);
    }

    /** Adds a version, unless the last has the same rows. */
    synchronized void add(Batch rows, Map<String, Long> positions) {
        Version last = versions.isEmpty() ? null : versions.get(versions.size() - 1);
        if (latest == null && last != null) {
            latest = rowsOf(last, damage -> {}).orElse(null);
        }
        if (latest == null || !haveSameRows(latest, rows)) {
            long number = Math.max(System.currentTimeMillis(), last == null ? 0 : last.number + 1);
            logLatest(positions);
            if (!isLogged) {
                versions.remove(versions.size() - 1);
            }
            versions.add(new Version(number, rows.size(), positions));
            isLogged = false;
        }
        latest = rows;
    }

    /** A version is written only once a row has met it. */
    private void logLatest(Map<String, Long> positions) {
        if (!isLogged && !versions.get(versions.size() - 1).rows.equals(positions)) {
            isLogged = true;
            Batch rows = requireNonNull(latest);
            long number = versions.get(versions.size() - 1).number;
            if (!rows.isEmpty()) {
                log.append(layout, IntakeBatch.of(Batch.at(number, rows.columns(), rows.size()), number));
                log.writeSoon();
            }
        }
    }

    /** Empty if they are no longer kept, or damaged. */
    public synchronized Optional<Batch> rowsOf(Version version, Consumer<String> onDamage) {
        if (latest != null && version.number == versions.get(versions.size() - 1).number) {
            return Optional.of(latest);
        }
        var found = new RowBuffer(layout.schema().types());
        try (HistoryCursor cursor = log.read(layout, new Span(version.number, version.number + 1), log.end())) {
            cursor.readFor(Set.of(), onDamage);
            for (IntakeBatch next = cursor.next(); next != null; next = cursor.next()) {
                long[] times = next.rows().times();
                Batch own = next.rows()
                        .slice(
                                EventTime.firstAtOrAfter(times, 0, version.number),
                                EventTime.firstAtOrAfter(times, 0, version.number + 1));
                if (!own.isEmpty()) {
                    found.add(Batch.at(EventTime.BEGINNING, own.columns(), own.size()));
                }
            }
        }
        return Optional.of(found.rows()).filter(rows -> rows.size() == version.size);
    }

    /** @param firstRows by the keys of the streams, the number of the first row that is kept */
    synchronized void retain(Map<String, Long> firstRows) {
        while (versions.size() > 1
                && firstRows.entrySet().stream()
                        .allMatch(first -> versions.get(1).rowOf(first.getKey()) <= first.getValue())) {
            versions.remove(0);
        }
        versions.stream().findFirst().ifPresent(first -> log.forgetBefore(first.number));
    }

    /** A stream's history begins anew, after all of them. */
    synchronized void forgetStream(String key) {
        versions.replaceAll(version -> {
            var rows = new HashMap<>(version.rows);
            rows.remove(key);
            return new Version(version.number, version.size, rows);
        });
    }

    synchronized SavedHistory save(String name, Map<String, Long> positions) {
        logLatest(positions);
        var out = new StateWriter();
        layout.write(out);
        out.writeString(source);
        out.writeList(versions.subList(0, versions.size() - (isLogged ? 0 : 1)), version -> {
            out.writeLong(version.number);
            out.writeInt(version.size);
            out.writeList(version.rows.entrySet(), stream -> {
                out.writeString(stream.getKey());
                out.writeLong(stream.getValue());
            });
        });
        List<String> segments = log.save(out);
        return new SavedHistory(name, true, new ImmutableStateBytes(out.toBytes()), segments);
    }

    static TableVersions restore(StateReader in, CheckpointAttachedFiles attachments) {
        var table = new TableVersions(attachments, RowLayout.read(in), in.readString());
        table.versions.addAll(in.readList(() -> new Version(
                in.readLong(),
                in.readInt(),
                in.readList(() -> Map.entry(in.readString(), in.readLong())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))));
        table.log.restore(in);
        return table;
    }

    /** In whatever order. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean haveSameRows(Batch one, Batch other) {
        return one == other || (one.size() == other.size() && counted(one).equals(counted(other)));
    }

    private static Map<BoxedRow, Long> counted(Batch rows) {
        return BoxedRow.allOf(rows.columns(), rows.size()).stream()
                .collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
