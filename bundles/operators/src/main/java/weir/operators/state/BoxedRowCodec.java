package weir.operators.state;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.BoxedRow;

/** Writes single rows of some types, with no header. */
public record BoxedRowCodec(List<Type> types) {
    public void write(BoxedRow row, StateWriter out) {
        for (int index = 0; index < types.size(); index++) {
            Object value = row.get(index);
            out.writeBoolean(value != null);
            if (value != null) {
                switch (types.get(index)) {
                    case BOOLEAN -> out.writeBoolean((Boolean) value);
                    case BIGINT, TIMESTAMP -> out.writeLong((Long) value);
                    case DOUBLE -> out.writeDouble((Double) value);
                    case STRING -> out.writeString((String) value);
                }
            }
        }
    }

    public BoxedRow read(StateReader in) {
        @Nullable Object[] values = new Object[types.size()];
        for (int index = 0; index < values.length; index++) {
            if (in.readBoolean()) {
                values[index] = switch (types.get(index)) {
                    case BOOLEAN -> in.readBoolean();
                    case BIGINT, TIMESTAMP -> in.readLong();
                    case DOUBLE -> in.readDouble();
                    case STRING -> in.readString();
                };
            }
        }
        return BoxedRow.ofValues(values);
    }
}
