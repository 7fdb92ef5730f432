package weir.engine.runtime.query;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.history.QueryReach;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.sink.SinkColumns;

/**
 * Which of a live query's results this version of it gives, so that with the versions before and after it each is given once. Under EMIT CHANGES
 * it also knows what stands of them, which a later version retracts. Any thread may call it.
 */
public final class QueryVersion {
    private final SinkColumns columns;
    private final RuntimeEnvironment environment;
    private final boolean ofRelation;

    /** Whether a later version could be asked to retract what it gives. */
    private final boolean remembers;

    /** The times of its results. A relation's rows have none, so it takes over, and ends, when its watermark gets there. */
    private long from = EventTime.BEGINNING;

    private long until = EventTime.END;

    /** Until its replay has passed its barriers, results before this are an earlier version's. */
    private long afterBarriersUntil = EventTime.BEGINNING;

    private long latest = EventTime.BEGINNING;

    /** The time of the first result that it has computed, given or not. */
    private long earliest = EventTime.END;

    /** Whether it gathers its changes, to give their net in one piece. */
    private boolean gathering;

    /** Whether the rows before its barriers that have no answer were counted by an earlier version. */
    private boolean failuresAreCounted;

    private boolean superseded;
    private @Nullable StandingResults standing;

    /** What earlier versions have left standing, to be retracted just before its own rows are inserted. */
    private final List<StandingResults> outdated = new ArrayList<>();

    QueryVersion(PlannedQuery query, RuntimeEnvironment environment) {
        this.environment = environment;
        columns = SinkColumns.of(query);
        ofRelation = query.revises() && QueryReach.changesARelation(query.plan());
        remembers = query.revises()
                && (query.named() || query.sink() != null)
                && (ofRelation || environment.dataFolder().isPresent());
    }

    public boolean isOfRelation() {
        return ofRelation;
    }

    public synchronized long from() {
        return from;
    }

    /** The latest time of a result that it, or an earlier version, has given. */
    public synchronized long latest() {
        return latest;
    }

    /** A time at which it has had rows, or the end of time. */
    public synchronized long earliest() {
        return earliest;
    }

    /** Has it give no result before a time. It has given none yet. */
    public synchronized void startAt(long time) {
        from = time;
        gathering |= ofRelation && time != EventTime.BEGINNING;
    }

    /**
     * Has it rebuild its state before it gives results as they come.
     *
     * @param time it gives no earlier result of the rows before the barriers. Under EMIT CHANGES, it gives the net of all that is open
     */
    public synchronized void rebuild(long time) {
        afterBarriersUntil = columns.revises() ? EventTime.BEGINNING : time;
        gathering = columns.revises();
    }

    /** Has it not count the rows before its barriers again that have no answer. */
    public synchronized void inheritFailures() {
        failuresAreCounted = true;
    }

    synchronized boolean countsFailures() {
        return !failuresAreCounted && !superseded;
    }

    /** Has it give nothing more. */
    public synchronized void supersede() {
        superseded = true;
    }

    /** Takes note of what an earlier version has given, and is to retract what that has left standing at a watermark. */
    public void succeed(QueryVersion earlier, long watermark) {
        List<StandingResults> left = earlier.takeStanding(watermark);
        long given = earlier.latest();
        synchronized (this) {
            outdated.addAll(left);
            latest = Math.max(latest, given);
        }
    }

    /** Goes on in the place of another of the same plan, up to a time. */
    public void finish(QueryVersion other, long time) {
        synchronized (other) {
            from = other.from;
            until = Math.min(other.until, time);
            afterBarriersUntil = other.afterBarriersUntil;
            latest = other.latest;
            gathering = other.gathering;
            standing = other.standing;
            other.standing = null;
            outdated.addAll(other.outdated);
            other.outdated.clear();
        }
    }

    /** Retracts at once what it has left standing at a watermark. */
    public void retract(long watermark, BiConsumer<SinkColumns, Batch> out) {
        takeStanding(watermark).forEach(left -> retract(left, out));
    }

    private static void retract(StandingResults left, BiConsumer<SinkColumns, Batch> out) {
        left.net("retract", rows -> out.accept(left.columns(), rows));
        left.close();
    }

    private synchronized List<StandingResults> takeStanding(long watermark) {
        var left = new ArrayList<>(outdated);
        outdated.clear();
        if (standing != null && !gathering) {
            standing.advance(watermark);
            left.add(standing);
            standing = null;
        }
        return left;
    }

    /** Those of some results that are to be given now. */
    synchronized Batch pass(Batch results) {
        if (superseded) {
            return IntakeBatch.NO_ROWS;
        }
        if (earliest == EventTime.END && !results.isEmpty()) {
            earliest = results.times()[0];
        }
        Batch rows = ofRelation ? results : within(Math.max(from, afterBarriersUntil), until, results);
        if ((remembers || gathering) && !rows.isEmpty()) {
            standing = standing == null ? new StandingResults(columns, ofRelation, environment) : standing;
            standing.add(rows);
        }
        return gathering ? IntakeBatch.NO_ROWS : noted(rows);
    }

    private Batch noted(Batch rows) {
        long most = latest;
        for (long time : rows.times()) {
            most = Math.max(most, time);
        }
        latest = most;
        return rows;
    }

    private static Batch within(long start, long end, Batch rows) {
        if (start == EventTime.BEGINNING && end == EventTime.END) {
            return rows;
        }
        var wanted = new boolean[rows.size()];
        for (int row = 0; row < wanted.length; row++) {
            wanted[row] = start <= rows.times()[row] && rows.times()[row] < end;
        }
        return rows.where(new BooleanColumn(wanted, null));
    }

    /**
     * Takes over, once it can.
     *
     * @param mustWait whether its replay is before a barrier, or an earlier version still changes a relation
     * @return whether it has given all that it is to
     */
    synchronized boolean settle(long watermark, boolean mustWait, BiConsumer<SinkColumns, Batch> out) {
        boolean waits = mustWait || (gathering && ofRelation && watermark < from);
        if (!superseded && !outdated.isEmpty() && !(waits && columns.revises())) {
            outdated.forEach(left -> retract(left, out));
            outdated.clear();
        }
        if (superseded || waits) {
            return false;
        }
        afterBarriersUntil = EventTime.BEGINNING;
        failuresAreCounted = false;
        if (standing != null && gathering) {
            standing.advance(ofRelation ? watermark : from);
            standing.net("insert", rows -> out.accept(columns, noted(rows)));
            if (!remembers) {
                close();
            }
        }
        gathering = false;
        if (standing != null) {
            standing.advance(watermark);
        }
        return until != EventTime.END && watermark >= until;
    }

    /** Gives the attachments that it has named. */
    synchronized List<String> save(StateWriter out) {
        var attachments = new ArrayList<String>();
        out.writeLongs(new long[] {from, until, afterBarriersUntil, latest, earliest});
        out.writeBoolean(gathering);
        out.writeBoolean(failuresAreCounted);
        out.writeList(Stream.ofNullable(standing).toList(), own -> attachments.addAll(own.save(out)));
        out.writeList(outdated, left -> attachments.addAll(left.save(out)));
        return attachments;
    }

    synchronized void restore(StateReader in) {
        if (!in.isAtEnd()) {
            long[] times = in.readLongs();
            from = times[0];
            until = times[1];
            afterBarriersUntil = times[2];
            latest = times[3];
            earliest = times[4];
            gathering = in.readBoolean();
            failuresAreCounted = in.readBoolean();
            standing = in.readList(() -> StandingResults.restore(in, environment)).stream()
                    .findFirst()
                    .orElse(null);
            outdated.addAll(in.readList(() -> StandingResults.restore(in, environment)));
        }
    }

    /** Forgets what stands. */
    synchronized void close() {
        Stream.concat(Stream.ofNullable(standing), outdated.stream()).forEach(StandingResults::close);
        standing = null;
        outdated.clear();
    }
}
