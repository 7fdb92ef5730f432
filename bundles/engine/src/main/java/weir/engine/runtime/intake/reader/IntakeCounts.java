package weir.engine.runtime.intake.reader;

import java.util.EnumMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import weir.api.engine.Job;
import weir.api.operator.Loss;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;

/** Adds up and stores the counts of a live stream's connections. */
public final class IntakeCounts {
    private static final int LATEST_KEPT = 100;

    private IntakeCounts() {}

    /** The name, the trouble and the progress are the later one's. */
    public static Job.Intake sum(Job.Intake earlier, Job.Intake later) {
        var tallies = new EnumMap<Loss.Reason, Job.Tally>(Loss.Reason.class);
        Stream.concat(earlier.losses().stream(), later.losses().stream())
                .forEach(tally -> tallies.merge(tally.first().reason(), tally, IntakeCounts::sum));
        List<Loss> latest = Stream.concat(earlier.latest().stream(), later.latest().stream())
                .skip(Math.max(0, earlier.latest().size() + later.latest().size() - LATEST_KEPT))
                .toList();
        return new Job.Intake(
                later.name(),
                true,
                later.trouble(),
                earlier.read() + later.read(),
                later.progress(),
                List.copyOf(tallies.values()),
                latest);
    }

    static Job.Tally sum(Job.Tally earlier, Job.Tally later) {
        return new Job.Tally(earlier.count() + later.count(), earlier.first());
    }

    public static void warnOfDiscarded(Job.Intake rows, Warnings warnings) {
        for (Job.Tally tally : rows.losses()) {
            warnings.tell(rows.name() + " has discarded " + tally.count() + (tally.count() == 1 ? " row: " : " rows: ")
                    + tally.first().detail());
        }
    }

    public static void write(StateWriter out, Job.Intake counts) {
        out.writeString(counts.name());
        out.writeLong(counts.read());
        IntakeBatchCodec.writeTallies(out, counts.losses());
        IntakeBatchCodec.writeLosses(out, counts.latest());
    }

    public static Job.Intake read(StateReader in) {
        return new Job.Intake(
                in.readString(),
                true,
                "",
                in.readLong(),
                OptionalDouble.empty(),
                IntakeBatchCodec.readTallies(in),
                IntakeBatchCodec.readLosses(in));
    }
}
