package weir.engine.runtime.history;

import java.util.List;
import java.util.UUID;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;

/**
 * One file of a history, as far as it has been written. Each block in it is a checksummed section that starts with its end and its span.
 *
 * @param bytes how much of the file counts. After a crash, more may follow
 * @param span the times that its rows had, and that its losses may have had
 * @param written when it was last added to, by the wall clock
 */
record HistorySegment(
        String name,
        RowLayout layout,
        HistoryPosition start,
        HistoryPosition end,
        Span span,
        long bytes,
        long written) {

    static final Span NO_TIMES = new Span(EventTime.END, EventTime.BEGINNING);

    static HistorySegment empty(RowLayout layout, HistoryPosition start) {
        return new HistorySegment(UUID.randomUUID() + ".history", layout, start, start, NO_TIMES, 0, 0);
    }

    static Span union(Span one, Span other) {
        return new Span(Math.min(one.start(), other.start()), Math.max(one.end(), other.end()));
    }

    /** The same with more batches, which take no bytes yet. */
    HistorySegment plus(List<IntakeBatch> batches) {
        HistoryPosition reached = end;
        Span times = span;
        for (IntakeBatch batch : batches) {
            reached = reached.after(batch);
            times = union(times, batch.span());
        }
        return new HistorySegment(name, layout, start, reached, times, bytes, written);
    }

    /** The same with a block, which is described as a segment of its own. */
    HistorySegment plus(HistorySegment block, int blockBytes) {
        return new HistorySegment(
                name,
                layout,
                start,
                block.end,
                union(span, block.span),
                bytes + blockBytes,
                System.currentTimeMillis());
    }

    void write(StateWriter out, List<RowLayout> layouts) {
        out.writeString(name);
        out.writeInt(layouts.indexOf(layout));
        start.write(out);
        end.write(out);
        out.writeLong(span.start());
        out.writeLong(span.end());
        out.writeLong(bytes);
        out.writeLong(written);
    }

    static HistorySegment read(StateReader in, List<RowLayout> layouts) {
        return new HistorySegment(
                in.readString(),
                layouts.get(in.readInt()),
                HistoryPosition.read(in),
                HistoryPosition.read(in),
                new Span(in.readLong(), in.readLong()),
                in.readLong(),
                in.readLong());
    }
}
