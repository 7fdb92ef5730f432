package weir.engine.runtime.live;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** Records that wait, as they are stored. */
public final class QueuedRecordsCodec {
    private QueuedRecordsCodec() {}

    public static void write(StateWriter out, Collection<Records> all) {
        out.writeList(all, records -> {
            // The sign of the partition tells whether guesses follow.
            out.writeInt(records.guesses().isEmpty() ? records.partition() : ~records.partition());
            if (!records.guesses().isEmpty()) {
                out.writeList(records.guesses(), guess -> {
                    out.writeInt(guess.row());
                    out.writeString(guess.column());
                    out.writeLong(guess.other());
                });
            }
            out.writeLongs(records.positions());
            if (records.size() == 0) {
                out.writeLong(records.watermark());
                out.writeString(records.interruption().orElse(""));
                return;
            }
            out.writeColumns(records.columns());
            out.writeList(records.flaws(), flaw -> {
                out.writeInt(flaw.row());
                out.writeString(flaw.detail());
                out.writeBoolean(flaw.wholeRecord());
            });
            IntStream.range(0, records.size()).mapToObj(records::raw).forEach(out::writeString);
            out.writeString(records.origin());
        });
    }

    public static List<Records> read(StateReader in) {
        return in.readList(() -> {
            int partition = in.readInt();
            List<Records.Guess> guesses = partition >= 0
                    ? List.of()
                    : in.readList(() -> new Records.Guess(in.readInt(), in.readString(), in.readLong()));
            return readOne(in, in.readLongs()).with(guesses).in(partition < 0 ? ~partition : partition);
        });
    }

    private static Records readOne(StateReader in, long[] positions) {
        if (positions.length == 0) {
            long watermark = in.readLong();
            String reason = in.readString();
            return watermark == EventTime.BEGINNING ? Records.interruption(reason) : Records.reaching(watermark);
        }
        List<Column> columns = in.readColumns();
        List<Records.Flaw> flaws = in.readList(() -> new Records.Flaw(in.readInt(), in.readString(), in.readBoolean()));
        var texts = new String[positions.length];
        Arrays.setAll(texts, row -> in.readString());
        return new Records(columns, positions, flaws, row -> texts[row], in.readString());
    }
}
