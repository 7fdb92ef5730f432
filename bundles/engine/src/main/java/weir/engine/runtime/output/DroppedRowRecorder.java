package weir.engine.runtime.output;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;

/** Counts the rows that one query has set aside, and keeps the latest. Any thread may call it. */
public final class DroppedRowRecorder {
    private static final int KEPT = 1000;
    private static final int LONGEST_TEXT = 4000;

    private final Map<Loss.Reason, Job.Tally> tallies = new EnumMap<>(Loss.Reason.class);
    private final ArrayDeque<Loss> latest = new ArrayDeque<>();
    private @Nullable DroppedRowRecorder successor;

    /**
     * @param rows how many this entry stands for
     * @param raw the row's values, or the empty text if it stands for many
     */
    public synchronized void add(Loss.Reason reason, long rows, String detail, String raw) {
        Job.Tally before = tallies.get(reason);
        long number = (before == null ? 0 : before.count()) + 1;
        var loss = new Loss(
                reason,
                number,
                cut(detail),
                cut(raw),
                EventTime.BEGINNING,
                EventTime.BEGINNING,
                new Span(EventTime.BEGINNING, EventTime.END),
                false,
                Map.of());
        // An overflow is counted batch by batch, and must not push the rows that can be looked at out of the list.
        Loss last = latest.peekLast();
        boolean continues =
                reason == Loss.Reason.MISSED && last != null && last.detail().equals(loss.detail());
        include(new Query.Dropped(List.of(new Job.Tally(rows, loss)), continues ? List.of() : List.of(loss)));
    }

    /** Adds all that it has, and all that it will have, to that of the first query to replace its own. */
    public synchronized void passTo(DroppedRowRecorder next) {
        if (successor == null) {
            successor = next;
            next.include(report());
        }
    }

    private synchronized void include(Query.Dropped other) {
        if (successor != null) {
            successor.include(other);
        }
        for (Job.Tally tally : other.losses()) {
            tallies.merge(
                    tally.first().reason(),
                    tally,
                    (earlier, later) -> new Job.Tally(earlier.count() + later.count(), earlier.first()));
        }
        latest.addAll(other.latest());
        while (latest.size() > KEPT) {
            latest.removeFirst();
        }
    }

    public synchronized Query.Dropped report() {
        return new Query.Dropped(List.copyOf(tallies.values()), List.copyOf(latest));
    }

    synchronized void save(StateWriter out) {
        IntakeBatchCodec.writeTallies(out, tallies.values());
        IntakeBatchCodec.writeLosses(out, latest);
    }

    /** Format 1 has nothing here. */
    public void restore(StateReader in) {
        if (!in.isAtEnd()) {
            include(new Query.Dropped(IntakeBatchCodec.readTallies(in), IntakeBatchCodec.readLosses(in)));
        }
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "…";
    }
}
