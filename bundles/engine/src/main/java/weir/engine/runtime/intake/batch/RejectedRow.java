package weir.engine.runtime.intake.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * A loss that has yet to get its place in time.
 *
 * @param before the index of the first kept row that does not come before it
 * @param time its own, or {@link #UNTIMED}
 * @param cells its values, in the order of the stream's columns
 */
public record RejectedRow(
        int before,
        Loss.Reason reason,
        long position,
        String detail,
        String raw,
        long time,
        List<@Nullable Object> cells) {
    public static final long UNTIMED = EventTime.BEGINNING;

    /** The types of the values that {@link #asRow} adds to the cells. */
    public static final List<Type> ADDED_TYPES = List.of(Type.STRING, Type.BIGINT, Type.STRING, Type.STRING);

    public static RejectedRow fromRow(Batch rows, int row, int before) {
        List<@Nullable Object> values = rows.row(row);
        int cells = values.size() - ADDED_TYPES.size();
        return new RejectedRow(
                before,
                Loss.Reason.valueOf(String.valueOf(values.get(cells))),
                ((LongColumn) rows.column(cells + 1)).get(row),
                String.valueOf(values.get(cells + 2)),
                String.valueOf(values.get(cells + 3)),
                rows.times()[row],
                values.subList(0, cells));
    }

    public List<@Nullable Object> asRow() {
        var values = new ArrayList<@Nullable Object>(cells);
        values.addAll(List.of(reason.name(), position, detail, raw));
        return values;
    }

    public RejectedRow before(int row) {
        return new RejectedRow(row, reason, position, detail, raw, time, cells);
    }

    public boolean isTimed() {
        return time != UNTIMED;
    }

    /** @param doubt the times that it may have had if its own is not known */
    public Loss toLoss(Schema schema, long met, long noticed, Span doubt) {
        var values = new LinkedHashMap<String, Object>();
        for (int index = 0; index < cells.size(); index++) {
            Object cell = cells.get(index);
            if (cell != null) {
                values.put(schema.fields().get(index).name(), cell);
            }
        }
        return new Loss(
                reason,
                position,
                detail,
                raw,
                met,
                noticed,
                isTimed() ? new Span(time, time + 1) : doubt,
                isTimed(),
                Collections.unmodifiableMap(values));
    }
}
