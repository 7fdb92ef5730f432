package weir.engine.runtime.sort;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.log.LogCodec;

/**
 * Writes the blocks of one sorter as any batch is written, but for what it need not copy: a column that is the block's own times, and a
 * dictionary that stays in memory. So only this object can read them back.
 */
final class SortedRunCodec implements LogCodec<Batch> {
    /** In the place of a dictionary's number. */
    private static final int TIMES = SpilledColumnDictionaries.NOT_KEPT - 1;

    private final SpilledColumnDictionaries dictionaries;

    /** @param budget the bytes of dictionaries that it may keep in memory */
    SortedRunCodec(long budget) {
        dictionaries = new SpilledColumnDictionaries(budget);
    }

    @Override
    public long rows(Batch block) {
        return block.size();
    }

    /** The block must have no retractions. */
    @Override
    public void write(StateWriter out, Batch block) {
        out.writeLongs(block.times());
        out.writeList(block.columns(), column -> {
            int form = formOf(column, block.times());
            out.writeInt(form);
            if (form == SpilledColumnDictionaries.NOT_KEPT) {
                out.writeColumn(column);
            } else if (form != TIMES) {
                out.writeInts(requireNonNull(((StringColumn) column).codes()));
            }
        });
    }

    private int formOf(Column column, long[] times) {
        if (column instanceof StringColumn texts) {
            return dictionaries.keep(texts);
        }
        return column instanceof LongColumn longs
                        && longs.type() == Type.TIMESTAMP
                        && longs.nulls() == null
                        && Arrays.equals(longs.values(), times)
                ? TIMES
                : SpilledColumnDictionaries.NOT_KEPT;
    }

    @Override
    public Batch read(StateReader in) {
        long[] times = in.readLongs();
        return new Batch(in.readList(() -> readColumn(in, times)), times);
    }

    private Column readColumn(StateReader in, long[] times) {
        int form = in.readInt();
        return switch (form) {
            case SpilledColumnDictionaries.NOT_KEPT -> in.readColumn();
            case TIMES -> new LongColumn(Type.TIMESTAMP, times, null);
            default -> StringColumn.coded(dictionaries.get(form), in.readInts());
        };
    }
}
