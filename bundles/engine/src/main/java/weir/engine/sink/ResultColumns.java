package weir.engine.sink;

import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.plan.PlannedQuery;
import weir.engine.store.Sections;

/**
 * What a sink is made for. Results keep theirs when their query is edited.
 *
 * @param revises whether the first is the op of EMIT CHANGES
 */
public record ResultColumns(Schema schema, boolean revises) {
    public static ResultColumns of(PlannedQuery query) {
        return new ResultColumns(query.plan().schema(), query.revises());
    }

    static ResultColumns read(StateReader in) {
        return new ResultColumns(
                new Schema(Sections.readList(in, () -> new Field(in.readString(), Type.valueOf(in.readString())))),
                in.readBoolean());
    }

    void write(StateWriter out) {
        Sections.writeList(out, schema.fields(), field -> {
            out.writeString(field.name());
            out.writeString(field.type().name());
        });
        out.writeBoolean(revises);
    }
}
