package weir.engine.runtime.graph;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;

/** The batch that a source has read, and how many of its rows and losses the graph has been given. */
final class SourceBatchCursor {
    private IntakeBatch batch = IntakeBatch.nothing(EventTime.BEGINNING);
    private int nextRow;
    private int nextLoss;

    void moveTo(IntakeBatch next) {
        batch = next;
        nextRow = 0;
        nextLoss = 0;
    }

    int rowsLeft() {
        return batch.rows().size() - nextRow;
    }

    boolean isDrained() {
        return rowsLeft() == 0 && nextLoss == batch.losses().size();
    }

    /** The rows and losses that have not been taken. */
    IntakeBatch rest() {
        return batch.after(nextRow, nextLoss);
    }

    /**
     * How many of the rows that are left make the next piece: at least one, if there is any.
     *
     * @param deadline the last row is at the latest the one that takes the watermark there
     * @param stopsAtLoss whether the rows end before the next loss that lies among them
     */
    int pieceSize(int most, long deadline, boolean stopsAtLoss) {
        int end = stopsAtLoss ? nextLossAfter(nextRow) : batch.rows().size();
        return Math.min(most, Math.min(end, EventTime.firstAtOrAfter(batch.marks(), nextRow, deadline) + 1) - nextRow);
    }

    /** The watermark after each of the next rows. */
    long[] nextMarks(int rows) {
        return Arrays.copyOfRange(batch.marks(), nextRow, nextRow + rows);
    }

    Batch takeRows(int rows) {
        nextRow += rows;
        return batch.rows().slice(nextRow - rows, nextRow);
    }

    /** How many of the rows that are left come before the next loss, or {@link Integer#MAX_VALUE} if there is none. */
    int rowsBeforeLoss() {
        return nextLoss == batch.losses().size()
                ? Integer.MAX_VALUE
                : Math.max(0, batch.losses().get(nextLoss).after() - nextRow);
    }

    private int nextLossAfter(int row) {
        List<IntakeBatch.PositionedLoss> losses = batch.losses();
        for (int loss = nextLoss; loss < losses.size(); loss++) {
            if (losses.get(loss).after() > row) {
                return losses.get(loss).after();
            }
        }
        return batch.rows().size();
    }

    /** Takes the losses that came before the last of so many more rows. */
    List<Loss> takeLossesWithin(int rows) {
        return takeLossesBefore(nextRow + rows);
    }

    List<Loss> takeAllLosses() {
        return takeLossesBefore(Integer.MAX_VALUE);
    }

    private List<Loss> takeLossesBefore(int row) {
        List<IntakeBatch.PositionedLoss> losses = batch.losses();
        int from = nextLoss;
        while (nextLoss < losses.size() && losses.get(nextLoss).after() < row) {
            nextLoss++;
        }
        return nextLoss == from
                ? List.of()
                : losses.subList(from, nextLoss).stream()
                        .map(IntakeBatch.PositionedLoss::loss)
                        .toList();
    }

    /** The watermark after the last row that was taken. */
    long watermarkSoFar() {
        return batch.marks()[nextRow - 1];
    }

    long watermarkAtEnd() {
        return batch.watermark();
    }

    void save(StateWriter out) {
        IntakeBatchCodec.write(out, isDrained() ? IntakeBatch.nothing(batch.watermark()) : batch);
        out.writeInt(isDrained() ? 0 : nextRow);
        out.writeInt(isDrained() ? 0 : nextLoss);
    }

    void restore(StateReader in) {
        batch = IntakeBatchCodec.read(in);
        nextRow = in.readInt();
        nextLoss = in.readInt();
    }
}
