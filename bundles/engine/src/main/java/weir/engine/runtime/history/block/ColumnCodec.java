package weir.engine.runtime.history.block;

import java.util.Arrays;
import java.util.List;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.keys.SortableEncoding;

/** Writes one column of successive blocks, or reads it. */
final class ColumnCodec {
    final TextDictionary dictionary = new TextDictionary();
    private final Type type;

    ColumnCodec(Type type) {
        this.type = type;
    }

    /** @param times those of the rows. A column that repeats them takes no room */
    void write(StateWriter out, List<Column> parts, long[] times) {
        if (SortableEncoding.appliesTo(type)) {
            writeWhole(out, parts);
            return;
        }
        var values = new long[type == Type.DOUBLE ? 0 : times.length];
        var numbers = new double[type == Type.DOUBLE ? times.length : 0];
        long[] nulls = null;
        int start = 0;
        for (Column part : parts) {
            if (part instanceof StringColumn texts) {
                dictionary.encode(texts, values, start);
            } else if (part instanceof LongColumn longs) {
                System.arraycopy(longs.values(), 0, values, start, part.size());
            } else if (part instanceof DoubleColumn doubles) {
                System.arraycopy(doubles.values(), 0, numbers, start, part.size());
            } else {
                copy(((BooleanColumn) part).values(), values, start);
            }
            boolean[] mask = type == Type.STRING ? null : part.nulls();
            if (mask != null) {
                nulls = nulls == null ? new long[times.length] : nulls;
                copy(mask, nulls, start);
            }
            start += part.size();
        }
        out.writeBoolean(nulls != null);
        if (nulls != null) {
            fillNulls(nulls, values, numbers);
            NumberCompression.writeLongs(out, nulls);
        }
        boolean isTime = Arrays.equals(values, times);
        out.writeBoolean(isTime);
        if (!isTime && type == Type.DOUBLE) {
            NumberCompression.writeDoubles(out, numbers);
        } else if (!isTime) {
            NumberCompression.writeLongs(out, values);
        }
    }

    Column read(StateReader in, long[] times) {
        if (SortableEncoding.appliesTo(type)) {
            return new StateReader(ByteCompression.readText(in), in.version()).readColumn();
        }
        boolean[] nulls = in.readBoolean() ? flags(NumberCompression.readLongs(in, times.length)) : null;
        boolean isTime = in.readBoolean();
        if (type == Type.DOUBLE) {
            return new DoubleColumn(NumberCompression.readDoubles(in, times.length), nulls);
        }
        long[] values = isTime ? times : NumberCompression.readLongs(in, times.length);
        return switch (type.kind()) {
            case STRING -> dictionary.decode(values);
            case BOOLEAN -> new BooleanColumn(flags(values), nulls);
            default -> new LongColumn(type, values, nulls);
        };
    }

    private void writeWhole(StateWriter out, List<Column> parts) {
        var joined = new ColumnBuilder(type);
        parts.forEach(part -> joined.addAll(part, 0, part.size()));
        var plain = new StateWriter();
        plain.writeColumn(joined.build());
        ByteCompression.writeText(out, plain.toBytes());
    }

    /** Anything may lie under a NULL, and a neighbour's value costs the least. */
    private static void fillNulls(long[] nulls, long[] values, double[] numbers) {
        int known = 0;
        while (known < nulls.length - 1 && nulls[known] != 0) {
            known++;
        }
        for (int row = 0; row < nulls.length; row++) {
            if (nulls[row] == 0) {
                known = row;
            } else if (values.length > 0) {
                values[row] = values[known];
            } else {
                numbers[row] = numbers[known];
            }
        }
    }

    private static void copy(boolean[] flags, long[] into, int start) {
        for (int row = 0; row < flags.length; row++) {
            into[start + row] = flags[row] ? 1 : 0;
        }
    }

    private static boolean[] flags(long[] values) {
        var flags = new boolean[values.length];
        for (int row = 0; row < flags.length; row++) {
            flags[row] = values[row] != 0;
        }
        return flags;
    }
}
