package weir.engine.runtime.intake.reader;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.io.Records;
import weir.api.operator.Loss;
import weir.api.time.Timestamps;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.localtime.DstOverlapResolver;

/** The losses of a row whose local time had to be guessed: one at each reading of its event time. */
final class GuessedTimeLossReporter {
    private GuessedTimeLossReporter() {}

    /** @param before as in a {@link RejectedRow} */
    static List<RejectedRow> of(
            Records records,
            Records.Guess guess,
            int before,
            long time,
            List<@Nullable Object> cells,
            Scan scan,
            ZoneId zone) {
        if (guess.column().equals(DstOverlapResolver.BORNE_OUT)) {
            return List.of(new RejectedRow(
                    before, Loss.Reason.RESOLVED, records.position(guess.row()), "", "", guess.other(), cells));
        }
        long other = scan.timeColumn() == null || scan.hasLogicalTime() ? time : guess.other();
        String detail = other == time
                ? describe(guess)
                : "its time is read as " + Timestamps.format(time, zone) + ", but as the clocks change it may be "
                        + Timestamps.format(other, zone) + "; times with an offset leave no doubt";
        long position = records.position(guess.row());
        String raw = records.raw(guess.row());
        return (other == time ? List.of(time) : List.of(time, other))
                .stream()
                        .map(reading ->
                                new RejectedRow(before, Loss.Reason.GUESSED, position, detail, raw, reading, cells))
                        .toList();
    }

    /** A table has no summary of its own while it is refreshed. */
    static void warn(Records records, Records.Guess guess, QueryPlanningEnvironment environment) {
        environment
                .warnings()
                .warn(
                        "ambiguous local times",
                        records.origin() + ":" + records.position(guess.row()) + ": " + describe(guess));
    }

    /** Whether a loss is only for the labels: the second of its row, or one that takes a guess back. */
    static boolean isUncounted(Loss loss, Scan scan) {
        return loss.reason() == Loss.Reason.RESOLVED
                || (loss.reason() == Loss.Reason.GUESSED
                        && scan.timeColumn() != null
                        && loss.values().get(scan.timeColumn()) instanceof Long time
                        && time != loss.span().start());
    }

    private static String describe(Records.Guess guess) {
        return "column " + guess.column()
                + " has a local time that a clock change repeats or skips, which is read by the offset from before it";
    }
}
