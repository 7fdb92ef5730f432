package weir.engine.runtime.intake.reader;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.io.Records;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;
import weir.api.time.Timestamps;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.ValidatedRecords;

/** Gives records their times, and takes out those that are unreadable or from the future. */
public final class RecordValidator {
    private static final TimeAmount LIVE_MAX_AHEAD = new TimeAmount(1, TimeAmount.Unit.HOUR);
    private static final TimeAmount FINITE_MAX_AHEAD = new TimeAmount(3653, TimeAmount.Unit.DAY);

    private final Scan scan;
    private final QueryPlanningEnvironment environment;
    private final String onError;
    private final TimeAmount maxAhead;
    private long lastStamp = EventTime.BEGINNING;

    RecordValidator(Scan scan, Options options, QueryPlanningEnvironment environment) {
        this.scan = scan;
        this.environment = environment;
        onError = options.text(scan.table() ? IntakeOptions.ON_TABLE_ERROR : IntakeOptions.ON_ERROR);
        maxAhead = options.has(IntakeOptions.MAX_AHEAD)
                ? options.duration(IntakeOptions.MAX_AHEAD)
                : scan.finite() ? FINITE_MAX_AHEAD : LIVE_MAX_AHEAD;
    }

    ValidatedRecords validate(Records records) {
        String timeColumn = scan.timeColumn();
        LongColumn times = timeColumn == null
                ? stamps(records.size())
                : (LongColumn) records.columns().get(scan.schema().indexOf(timeColumn));
        long latest = timeColumn == null || scan.hasLogicalTime()
                ? EventTime.LIMIT
                : Math.min(EventTime.LIMIT, environment.clock().millis() + maxAhead.length());
        var all = new Batch(records.columns(), times.values());
        var whole = new ValidatedRecords(all, records::position, records::raw, List.of());
        if (records.flaws().isEmpty()
                && records.guesses().isEmpty()
                && (scan.table() || (times.nulls() == null && whole.timesAreUpTo(latest)))) {
            return whole;
        }
        var kept = new int[all.size()];
        int count = 0;
        var rejectedRows = new ArrayList<RejectedRow>();
        var flaws = new ArrayDeque<Records.Flaw>(records.flaws());
        var guesses = new ArrayDeque<Records.Guess>(records.guesses());
        for (int row = 0; row < all.size(); row++) {
            boolean timed = scan.table() || (!times.isNull(row) && isBelievable(times.get(row), latest));
            boolean flawed = !flaws.isEmpty() && flaws.element().row() == row;
            RejectionReason rejectionReason = flawed ? onFlaws(flaws, row, timed) : timed ? null : onTime(times, row);
            while (!guesses.isEmpty() && guesses.element().row() == row) {
                Records.Guess guess = guesses.remove();
                if (scan.table()) {
                    GuessedTimeLossReporter.warn(records, guess, environment);
                }
                if (timed) {
                    rejectedRows.addAll(GuessedTimeLossReporter.of(
                            records, guess, count, times.get(row), all.row(row), scan, environment.zone()));
                }
            }
            if (rejectionReason != null) {
                stopIfAsked(rejectionReason, records, row);
                rejectedRows.add(new RejectedRow(
                        count,
                        rejectionReason.reason,
                        records.position(row),
                        rejectionReason.detail,
                        records.raw(row),
                        timed ? times.get(row) : RejectedRow.UNTIMED,
                        all.row(row)));
            }
            if (rejectionReason == null || rejectionReason.reason == Loss.Reason.NULLED) {
                kept[count++] = row;
            }
        }
        return new ValidatedRecords(
                all.take(Arrays.copyOf(kept, count)),
                row -> records.position(kept[row]),
                row -> records.raw(kept[row]),
                rejectedRows);
    }

    /** The time that a row would get if it arrived now. */
    public long stampNow() {
        lastStamp = Math.max(lastStamp, environment.clock().millis());
        return lastStamp;
    }

    /** An earlier connection's stamps may have run ahead of the clock. */
    public void stampAfter(long time) {
        lastStamp = Math.max(lastStamp, time);
    }

    void save(StateWriter out) {
        out.writeLong(lastStamp);
    }

    void restore(StateReader in) {
        lastStamp = in.readLong();
    }

    private record RejectionReason(Loss.Reason reason, String detail) {}

    private RejectionReason onFlaws(Deque<Records.Flaw> flaws, int row, boolean timed) {
        var details = new StringJoiner("; ");
        boolean keepable = timed && scan.keepsSpoiltRows();
        while (!flaws.isEmpty() && flaws.element().row() == row) {
            Records.Flaw flaw = flaws.remove();
            details.add(flaw.detail());
            keepable &= !flaw.wholeRecord();
        }
        return new RejectionReason(keepable ? Loss.Reason.NULLED : Loss.Reason.UNREADABLE, details.toString());
    }

    private RejectionReason onTime(LongColumn times, int row) {
        if (times.isNull(row)) {
            return new RejectionReason(Loss.Reason.UNREADABLE, "it has no time: " + scan.timeColumn() + " is empty");
        }
        long time = times.get(row);
        return scan.hasLogicalTime() || time < 0
                ? new RejectionReason(
                        Loss.Reason.UNREADABLE, "its time " + time + " is further from zero than " + EventTime.LIMIT)
                : new RejectionReason(
                        Loss.Reason.FUTURE,
                        "its time " + Timestamps.format(time, environment.zone()) + " is more than max_ahead ("
                                + maxAhead + ") past the clock");
    }

    private void stopIfAsked(RejectionReason rejectionReason, Records records, int row) {
        if (rejectionReason.reason == Loss.Reason.UNREADABLE
                && (scan.table() ? scan.finite() : onError.equals("fail"))) {
            String cure = scan.table()
                    ? "a table is used whole, so mend that row"
                            + (onError.equals("null") || !scan.key().isEmpty()
                                    ? ""
                                    : ", or keep it with on_error = 'null'")
                    : "mend that row, or let " + scan.name() + " go on with on_error = 'drop'";
            throw new RunException(
                    records.origin() + ":" + records.position(row) + ": " + rejectionReason.detail + "; " + cure);
        }
    }

    /** Each row of a finite input is an instant of its own, or a continuous window would show how they were batched. */
    private LongColumn stamps(int rows) {
        var stamps = new long[rows];
        if (scan.table() || !scan.finite()) {
            Arrays.fill(stamps, scan.table() ? EventTime.BEGINNING : stampNow());
        } else {
            long first = stampNow();
            Arrays.setAll(stamps, row -> first + row);
            lastStamp = first + rows;
        }
        return new LongColumn(Type.TIMESTAMP, stamps, null);
    }

    private static boolean isBelievable(long time, long latest) {
        return time >= -EventTime.LIMIT && time <= latest;
    }
}
