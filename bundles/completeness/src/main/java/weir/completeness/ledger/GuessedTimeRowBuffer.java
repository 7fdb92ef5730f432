package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** The rows whose times are guessed. They are kept from the evidence unless the guess is borne out. */
final class GuessedTimeRowBuffer implements Stateful {
    /** How long after its time a guess may be borne out. */
    private static final long PATIENCE = TimeUnit.DAYS.toMillis(1);

    private static final class GuessedReading {
        /** How many guessed rows may have this time. */
        int doubts;

        final List<BoxedRow> rows = new ArrayList<>();
    }

    private final Schema feed;
    private final int[] keyColumns;
    private final List<Type> keyTypes;
    private final NavigableMap<Long, Map<BoxedRow, GuessedReading>> readings = new TreeMap<>();
    private final NavigableMap<Long, List<BoxedRow>> freed = new TreeMap<>();

    GuessedTimeRowBuffer(Schema feed, List<String> keys) {
        this.feed = feed;
        keyColumns = feed.indexesOf(keys);
        keyTypes = feed.select(keys).types();
    }

    boolean isEmpty() {
        return readings.isEmpty() && freed.isEmpty();
    }

    /** Notes one reading of a row that is yet to come. */
    void doubt(BoxedRow key, long time) {
        readingOf(key, time).doubts++;
    }

    /** Takes one doubt back, and tells whether it was the last of its time. */
    boolean resolve(BoxedRow key, long time) {
        Map<BoxedRow, GuessedReading> ofTime = readings.getOrDefault(time, new HashMap<>());
        GuessedReading reading = ofTime.get(key);
        if (reading == null || --reading.doubts > 0) {
            return false;
        }
        ofTime.remove(key);
        if (!reading.rows.isEmpty()) {
            freed.computeIfAbsent(time, first -> new ArrayList<>()).addAll(reading.rows);
        }
        return true;
    }

    /** The rows that are in no doubt. It keeps the others. */
    Batch sure(Batch rows, long watermark) {
        if (readings.isEmpty()) {
            return rows;
        }
        readings.headMap(EventTime.plus(watermark, -PATIENCE)).clear();
        return rows.take(IntStream.range(0, rows.size())
                .filter(row -> {
                    Map<BoxedRow, GuessedReading> ofTime = readings.get(rows.times()[row]);
                    GuessedReading reading =
                            ofTime == null ? null : ofTime.get(BoxedRow.of(rows.columns(keyColumns), row));
                    if (reading != null) {
                        reading.rows.add(BoxedRow.of(rows.columns(), row));
                    }
                    return reading == null;
                })
                .toArray());
    }

    boolean hasFreed() {
        return !freed.isEmpty();
    }

    /** The rows whose guesses have been borne out since the last call, by time. */
    Batch takeFreed() {
        Batch rows = batchOf(freed);
        freed.clear();
        return rows;
    }

    private Batch batchOf(NavigableMap<Long, List<BoxedRow>> rows) {
        long[] times = rows.entrySet().stream()
                .flatMapToLong(entry -> entry.getValue().stream().mapToLong(row -> entry.getKey()))
                .toArray();
        return new Batch(
                BoxedRow.toColumns(
                        feed.types(),
                        rows.values().stream().flatMap(List::stream).toList()),
                times);
    }

    private GuessedReading readingOf(BoxedRow key, long time) {
        return readings.computeIfAbsent(time, first -> new HashMap<>())
                .computeIfAbsent(key, first -> new GuessedReading());
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(readings.size());
        readings.forEach((time, ofTime) -> {
            out.writeLong(time);
            BoxedRow.write(out, keyTypes, List.copyOf(ofTime.keySet()));
            for (GuessedReading reading : ofTime.values()) {
                out.writeInt(reading.doubts);
                BoxedRow.write(out, feed.types(), reading.rows);
            }
        });
        out.writeInt(freed.size());
        freed.forEach((time, rows) -> {
            out.writeLong(time);
            BoxedRow.write(out, feed.types(), rows);
        });
    }

    @Override
    public void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            long time = in.readLong();
            for (BoxedRow key : BoxedRow.read(in)) {
                GuessedReading reading = readingOf(key, time);
                reading.doubts = in.readInt();
                reading.rows.addAll(BoxedRow.read(in));
            }
        }
        for (int left = in.readInt(); left > 0; left--) {
            freed.put(in.readLong(), new ArrayList<>(BoxedRow.read(in)));
        }
    }

    @Override
    public long footprint() {
        return readings.values().stream().mapToLong(Map::size).sum() * 32 * (feed.size() + 4);
    }
}
