package weir.engine.cluster.task;

import java.util.List;
import java.util.OptionalDouble;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.operator.Losses;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.InputBatchCodec;
import weir.engine.runtime.store.ChecksummedSections;

/** What one task sends another, or the submitter. Those for the submitter may wait in a checkpoint, so a new layout needs a new tag. */
sealed interface ExchangeMessage {
    /** In the place of an exchange: the rows are the query's results. */
    int RESULTS = -1;

    record Rows(int exchange, Batch rows) implements ExchangeMessage {}

    record Lost(int exchange, Losses losses) implements ExchangeMessage {}

    /** How far one of so many senders has got. */
    record Progress(int exchange, int sender, int senders, long watermark, boolean caughtUp) implements ExchangeMessage {}

    record Warning(String message) implements ExchangeMessage {}

    /** What a reader took in of a stream that has ended. */
    record Report(int reader, Job.Intake intake) implements ExchangeMessage {}

    default byte[] toBytes() {
        var out = new StateWriter();
        if (this instanceof Rows rows) {
            out.writeInt(0);
            out.writeInt(rows.exchange);
            out.writeBatch(rows.rows);
        } else if (this instanceof Lost lost) {
            out.writeInt(1);
            out.writeInt(lost.exchange);
            out.writeString(lost.losses.stream());
            ChecksummedSections.writeList(out, lost.losses.each(), loss -> InputBatchCodec.writeLoss(out, loss));
        } else if (this instanceof Progress progress) {
            out.writeInt(2);
            out.writeInt(progress.exchange);
            out.writeInt(progress.sender);
            out.writeInt(progress.senders);
            out.writeLong(progress.watermark);
            out.writeBoolean(progress.caughtUp);
        } else if (this instanceof Warning warning) {
            out.writeInt(3);
            out.writeString(warning.message);
        } else if (this instanceof Report report) {
            out.writeInt(4);
            out.writeInt(report.reader);
            out.writeString(report.intake.name());
            out.writeLong(report.intake.read());
            ChecksummedSections.writeList(out, report.intake.losses(), tally -> {
                out.writeLong(tally.count());
                InputBatchCodec.writeLoss(out, tally.first());
            });
        }
        return out.toBytes();
    }

    static ExchangeMessage of(byte[] bytes) {
        StateReader in = ChecksummedSections.reader(bytes);
        return switch (in.readInt()) {
            case 0 -> new Rows(in.readInt(), in.readBatch());
            case 1 ->
                new Lost(
                        in.readInt(),
                        new Losses(in.readString(), ChecksummedSections.readList(in, () -> InputBatchCodec.readLoss(in))));
            case 2 -> new Progress(in.readInt(), in.readInt(), in.readInt(), in.readLong(), in.readBoolean());
            case 3 -> new Warning(in.readString());
            default ->
                new Report(
                        in.readInt(),
                        new Job.Intake(
                                in.readString(),
                                false,
                                "",
                                in.readLong(),
                                OptionalDouble.empty(),
                                ChecksummedSections.readList(in, () -> new Job.Tally(in.readLong(), InputBatchCodec.readLoss(in))),
                                List.of()));
        };
    }
}
