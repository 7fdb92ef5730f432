package weir.engine.runtime.history;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.history.ColumnReadings;
import weir.engine.runtime.history.block.BlockCodec;
import weir.engine.runtime.intake.batch.IntakeBatch;

/**
 * What the rows of a history were read as, which an edit of their stream may change.
 *
 * @param readings for each column, all that its values depend on
 * @param time the same for the event time
 */
public record RowLayout(Schema schema, List<String> readings, String time, long slack) {

    /** That of rows which are only ever read as they were written. */
    public static RowLayout of(Schema schema) {
        return new RowLayout(schema, schema.names(), "", 0);
    }

    public static RowLayout of(Scan stream, ZoneId zone) {
        var readings = new ColumnReadings(stream, zone);
        return new RowLayout(
                stream.schema(),
                readings.ofColumns(),
                readings.ofTime(),
                Objects.requireNonNullElse(stream.asDeclared().slack(), 0L));
    }

    BlockCodec newCodec() {
        return new BlockCodec(schema.types(), slack);
    }

    /** The columns that rows of an earlier layout have no values for. */
    Set<String> unknownIn(RowLayout earlier) {
        return IntStream.range(0, schema.size())
                .filter(column -> !earlier.readings.contains(readings.get(column)))
                .mapToObj(schema.names()::get)
                .filter(name -> !name.equals(Scan.MARK))
                .collect(Collectors.toSet());
    }

    /** Rows of an earlier layout in this one, with NULL where a column is unknown. */
    IntakeBatch adapt(IntakeBatch batch, RowLayout earlier) {
        if (readings.equals(earlier.readings) && schema.equals(earlier.schema)) {
            return batch;
        }
        int[] places = readings.stream().mapToInt(earlier.readings::indexOf).toArray();
        Batch rows = batch.rows();
        var columns = new ArrayList<Column>();
        for (int column = 0; column < places.length && !rows.isEmpty(); column++) {
            columns.add(
                    places[column] >= 0
                            ? rows.column(places[column])
                            : readings.get(column).equals(Scan.MARK)
                                    ? new LongColumn(Type.BIGINT, batch.marks(), null)
                                    : Column.repeat(schema.types().get(column), null, rows.size()));
        }
        return new IntakeBatch(
                rows.with(columns),
                batch.marks(),
                batch.losses().stream()
                        .map(placed ->
                                new IntakeBatch.PositionedLoss(placed.after(), adapt(placed.loss(), earlier, places)))
                        .toList(),
                batch.watermark());
    }

    private Loss adapt(Loss loss, RowLayout earlier, int[] places) {
        var values = new LinkedHashMap<String, Object>();
        for (int column = 0; column < places.length; column++) {
            Object value = places[column] < 0
                    ? null
                    : loss.values().get(earlier.schema.names().get(places[column]));
            if (value != null) {
                values.put(schema.names().get(column), value);
            }
        }
        return new Loss(
                loss.reason(),
                loss.position(),
                loss.detail(),
                loss.raw(),
                loss.met(),
                loss.noticed(),
                loss.span(),
                loss.timed(),
                values);
    }

    void write(StateWriter out) {
        out.writeList(schema.fields(), field -> {
            out.writeString(field.name());
            out.writeString(field.type().name());
        });
        out.writeList(readings, out::writeString);
        out.writeString(time);
        out.writeLong(slack);
    }

    static RowLayout read(StateReader in) {
        return new RowLayout(
                new Schema(in.readList(() -> new Field(in.readString(), Type.valueOf(in.readString())))),
                in.readList(in::readString),
                in.readString(),
                in.readLong());
    }
}
