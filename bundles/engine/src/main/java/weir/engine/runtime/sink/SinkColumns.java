package weir.engine.runtime.sink;

import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.plan.PlannedQuery;

/**
 * What a sink is made for. Results keep theirs when their query is edited.
 *
 * @param revises whether the first is the op of EMIT CHANGES
 */
public record SinkColumns(Schema schema, boolean revises) {
    public static SinkColumns of(PlannedQuery query) {
        return new SinkColumns(query.plan().schema(), query.revises());
    }

    public static SinkColumns read(StateReader in) {
        return new SinkColumns(
                new Schema(in.readList(() -> new Field(in.readString(), Type.valueOf(in.readString())))),
                in.readBoolean());
    }

    /** Rows of other columns with these, which are NULL where the name or the type differs. */
    public Batch adapt(Batch rows, SinkColumns given) {
        return rows.with(schema.fields().stream()
                .map(field -> given.schema.fields().contains(field)
                        ? rows.column(given.schema.fields().indexOf(field))
                        : Column.repeat(field.type(), null, rows.size()))
                .toList());
    }

    public void write(StateWriter out) {
        out.writeList(schema.fields(), field -> {
            out.writeString(field.name());
            out.writeString(field.type().name());
        });
        out.writeBoolean(revises);
    }
}
