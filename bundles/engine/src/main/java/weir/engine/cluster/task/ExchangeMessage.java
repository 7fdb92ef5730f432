package weir.engine.cluster.task;

import java.util.List;
import java.util.OptionalDouble;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.operator.Losses;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.store.ChecksummedSections;

/** What one task sends another, or the submitter. Those for the submitter may wait in a checkpoint, so a new layout needs a new tag. */
sealed interface ExchangeMessage {
    /** In the place of an exchange: the rows are the query's results. */
    int RESULTS = -1;

    record RowsMessage(int exchange, Batch rows) implements ExchangeMessage {}

    record LossesMessage(int exchange, Losses losses) implements ExchangeMessage {}

    /** How far one of so many senders has got. */
    record WatermarkMessage(int exchange, int sender, int senders, long watermark, boolean caughtUp)
            implements ExchangeMessage {}

    record WarningMessage(String message) implements ExchangeMessage {}

    /** What a reader took in of a stream that has ended. */
    record IntakeMessage(int reader, Job.Intake intake) implements ExchangeMessage {}

    default byte[] toBytes() {
        var out = new StateWriter();
        if (this instanceof RowsMessage rows) {
            out.writeInt(0);
            out.writeInt(rows.exchange);
            out.writeBatch(rows.rows);
        } else if (this instanceof LossesMessage lossesMessage) {
            out.writeInt(1);
            out.writeInt(lossesMessage.exchange);
            out.writeString(lossesMessage.losses.stream());
            out.writeList(lossesMessage.losses.each(), loss -> IntakeBatchCodec.writeLoss(out, loss));
        } else if (this instanceof WatermarkMessage watermarkMessage) {
            out.writeInt(2);
            out.writeInt(watermarkMessage.exchange);
            out.writeInt(watermarkMessage.sender);
            out.writeInt(watermarkMessage.senders);
            out.writeLong(watermarkMessage.watermark);
            out.writeBoolean(watermarkMessage.caughtUp);
        } else if (this instanceof WarningMessage warning) {
            out.writeInt(3);
            out.writeString(warning.message);
        } else if (this instanceof IntakeMessage report) {
            out.writeInt(4);
            out.writeInt(report.reader);
            out.writeString(report.intake.name());
            out.writeLong(report.intake.read());
            out.writeList(report.intake.losses(), tally -> {
                out.writeLong(tally.count());
                IntakeBatchCodec.writeLoss(out, tally.first());
            });
        }
        return out.toBytes();
    }

    static ExchangeMessage of(byte[] bytes) {
        StateReader in = ChecksummedSections.reader(bytes);
        return switch (in.readInt()) {
            case 0 -> new RowsMessage(in.readInt(), in.readBatch());
            case 1 ->
                new LossesMessage(
                        in.readInt(), new Losses(in.readString(), in.readList(() -> IntakeBatchCodec.readLoss(in))));
            case 2 -> new WatermarkMessage(in.readInt(), in.readInt(), in.readInt(), in.readLong(), in.readBoolean());
            case 3 -> new WarningMessage(in.readString());
            default ->
                new IntakeMessage(
                        in.readInt(),
                        new Job.Intake(
                                in.readString(),
                                false,
                                "",
                                in.readLong(),
                                OptionalDouble.empty(),
                                in.readList(() -> new Job.Tally(in.readLong(), IntakeBatchCodec.readLoss(in))),
                                List.of()));
        };
    }
}
