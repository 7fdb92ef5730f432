package weir.engine.runtime.history.block;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * Writes runs of batches as blocks, or reads them. Its blocks share their dictionaries, so they are read in the order in which they were written.
 * What is read has the same rows, losses and watermarks in the same order, in fewer batches.
 */
public final class BlockCodec {
    private final List<ColumnCodec> columns;
    private final long slack;

    /** @param slack by which watermarks are expected to follow the rows. Only a departure from that takes room */
    public BlockCodec(List<Type> types, long slack) {
        columns = types.stream().map(ColumnCodec::new).toList();
        this.slack = slack;
    }

    /** How many texts its dictionaries have. */
    public long texts() {
        return columns.stream().mapToLong(column -> column.dictionary.size()).sum();
    }

    /** An estimate of the heap that they take. */
    public long footprint() {
        return columns.stream()
                .mapToLong(column -> column.dictionary.footprint())
                .sum();
    }

    /** @param batches at least one */
    public void write(StateWriter out, List<IntakeBatch> batches) {
        var body = new StateWriter();
        var times =
                new long[batches.stream().mapToInt(batch -> batch.rows().size()).sum()];
        var marks = new long[times.length];
        writeBatchEnds(body, batches, times, marks);
        writeMarks(body, marks, times);
        List<Batch> rows = batches.stream()
                .map(IntakeBatch::rows)
                .filter(each -> !each.isEmpty())
                .toList();
        for (int index = 0; index < columns.size() && times.length > 0; index++) {
            int column = index;
            columns.get(index)
                    .write(body, rows.stream().map(each -> each.column(column)).toList(), times);
        }
        out.writeInt(times.length);
        columns.forEach(column -> column.dictionary.writeAdditions(out));
        NumberCompression.writeLongs(out, times);
        out.writeBytes(body.toBytes());
    }

    /** Reads only what later blocks depend on, and gives the number of its rows. */
    public int skip(StateReader in) {
        int size = in.readInt();
        columns.forEach(column -> column.dictionary.readAdditions(in));
        return size;
    }

    public List<IntakeBatch> read(StateReader block) {
        long[] times = NumberCompression.readLongs(block, skip(block));
        StateReader in = ChecksummedSections.reader(block.readBytes());
        int count = in.readInt();
        long[] rowEnds = NumberCompression.readLongs(in, count);
        long[] lossEnds = NumberCompression.readLongs(in, count);
        long[] watermarks = NumberCompression.readLongs(in, count);
        List<IntakeBatch.PositionedLoss> losses =
                IntakeBatchCodec.readPlaced(ChecksummedSections.reader(ByteCompression.readText(in)));
        long[] marks = readMarks(in, times);
        Batch rows = times.length == 0
                ? IntakeBatch.NO_ROWS
                : new Batch(
                        columns.stream().map(column -> column.read(in, times)).toList(), times);
        var batches = new ArrayList<IntakeBatch>(count);
        for (int index = 0; index < count; index++) {
            int from = index == 0 ? 0 : (int) rowEnds[index - 1];
            int to = (int) rowEnds[index];
            batches.add(new IntakeBatch(
                    rows.slice(from, to),
                    count == 1 ? marks : Arrays.copyOfRange(marks, from, to),
                    losses.subList(index == 0 ? 0 : (int) lossEnds[index - 1], (int) lossEnds[index]),
                    watermarks[index]));
        }
        return batches;
    }

    /** Batches are joined unless the watermark moves between them. It also gathers their times and marks. */
    private static void writeBatchEnds(StateWriter out, List<IntakeBatch> batches, long[] times, long[] marks) {
        LongStream.Builder rowEnds = LongStream.builder();
        LongStream.Builder lossEnds = LongStream.builder();
        LongStream.Builder watermarks = LongStream.builder();
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        int rows = 0;
        int start = 0;
        int left = batches.size();
        for (IntakeBatch batch : batches) {
            for (IntakeBatch.PositionedLoss placed : batch.losses()) {
                losses.add(new IntakeBatch.PositionedLoss(rows - start + placed.after(), placed.loss()));
            }
            System.arraycopy(batch.rows().times(), 0, times, rows, batch.rows().size());
            System.arraycopy(batch.marks(), 0, marks, rows, batch.rows().size());
            rows += batch.rows().size();
            if (--left == 0 || rows == start || batch.watermark() != marks[rows - 1]) {
                rowEnds.add(rows);
                lossEnds.add(losses.size());
                watermarks.add(batch.watermark());
                start = rows;
            }
        }
        long[] ends = rowEnds.build().toArray();
        out.writeInt(ends.length);
        NumberCompression.writeLongs(out, ends);
        NumberCompression.writeLongs(out, lossEnds.build().toArray());
        NumberCompression.writeLongs(out, watermarks.build().toArray());
        ByteCompression.writeText(out, ChecksummedSections.bytesOf(own -> IntakeBatchCodec.writePlaced(own, losses)));
    }

    private void writeMarks(StateWriter out, long[] marks, long[] times) {
        long before = marks.length == 0 ? 0 : marks[0];
        out.writeLong(before);
        boolean followRows = true;
        long expected = before;
        for (int row = 1; row < marks.length; row++) {
            expected = Math.max(expected, times[row] - slack);
            followRows &= marks[row] == expected;
        }
        out.writeBoolean(followRows);
        if (!followRows) {
            NumberCompression.writeLongs(out, marks);
        }
    }

    private long[] readMarks(StateReader in, long[] times) {
        long mark = in.readLong();
        if (!in.readBoolean()) {
            return NumberCompression.readLongs(in, times.length);
        }
        var marks = new long[times.length];
        for (int row = 0; row < marks.length; row++) {
            mark = row == 0 ? mark : Math.max(mark, times[row] - slack);
            marks[row] = mark;
        }
        return marks;
    }
}
