package weir.completeness.kinds;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.time.SpilledLeafRows;

/** The counted statements on one node of the roster. Each holds if the rows accepted under the node are as many as it says. */
final class RowCountEvidenceStatements implements Stateful {
    /** What has been accepted under the node. */
    interface AcceptedRows {
        long countWithin(Span span);

        boolean repeatWithin(Span span);

        int leafCount();
    }

    private static final long UNCOUNTED = -1;

    private static final class CountedStatement {
        final Span span;
        final long stated;
        long accepted = UNCOUNTED;
        boolean repeats;

        /** Whether a repeat may have come since it last looked. */
        boolean stale = true;

        /** No statement up to this one ends later, and none from this one on starts earlier. */
        long latestEnd;

        long earliestStart;

        CountedStatement(Span span, long stated) {
            this.span = span;
            this.stated = stated;
            earliestStart = span.start();
        }
    }

    private final List<CountedStatement> statements = new ArrayList<>();
    private long latestEnd = EventTime.BEGINNING;
    private long countedUntil = EventTime.BEGINNING;
    private long earliestNews = EventTime.END;

    /** The times of which news has been reported since the last evidence. */
    private @Nullable Span reported;

    void add(Span span, long stated) {
        for (int index = firstEndingAfter(EventTime.plus(span.start(), -1)); mayStartBy(index, span.start()); index++) {
            if (statements.get(index).span.equals(span) && statements.get(index).stated == stated) {
                return;
            }
        }
        for (int index = statements.size() - 1; index >= 0 && !mayStartBy(index, span.start()); index--) {
            statements.get(index).earliestStart = span.start();
        }
        var statement = new CountedStatement(span, stated);
        latestEnd = Math.max(latestEnd, span.end());
        statement.latestEnd = latestEnd;
        statements.add(statement);
    }

    /** None before this index ends after a time. */
    private int firstEndingAfter(long time) {
        int low = 0;
        int high = statements.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (statements.get(middle).latestEnd > time) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Whether one from an index on may start by a time. */
    private boolean mayStartBy(int index, long time) {
        return index < statements.size() && statements.get(index).earliestStart <= time;
    }

    int size() {
        return statements.size();
    }

    /** No statement that has been asked about ends later. */
    long countedUntil() {
        return countedUntil;
    }

    /** Notes a row under the node, and gives the times at which that may change the last evidence, unless earlier rows have told of them. */
    @Nullable
    Span noteRow(long time) {
        if (time >= countedUntil) {
            return null;
        }
        earliestNews = Math.min(earliestNews, time);
        long start = reported == null ? time : Math.min(time, reported.start());
        long end = reported == null ? time + 1 : Math.max(time + 1, reported.end());
        for (int index = firstEndingAfter(time); mayStartBy(index, time); index++) {
            CountedStatement statement = statements.get(index);
            if (statement.span.contains(time)) {
                statement.accepted += statement.accepted == UNCOUNTED ? 0 : 1;
                start = Math.min(start, statement.span.start());
                end = Math.max(end, statement.span.end());
            }
        }
        if (reported != null && reported.start() == start && reported.end() == end) {
            return null;
        }
        // Each report costs a visit to every leaf, so the second is the last.
        reported = new Span(reported == null ? start : EventTime.BEGINNING, reported == null ? end : EventTime.END);
        return reported;
    }

    /** Vouches for what holds, and gives one leaf's share of the rows that are short; NaN if no statement reaches the span. */
    double testify(Span span, AcceptedRows rows, EvidenceOutput evidenceOutput) {
        double shortfall = Double.NaN;
        if (earliestNews != EventTime.END) {
            for (CountedStatement statement : statements.subList(firstEndingAfter(earliestNews), statements.size())) {
                statement.stale |= earliestNews < statement.span.end();
            }
        }
        for (int index = firstEndingAfter(span.start()); mayStartBy(index, span.end() - 1); index++) {
            CountedStatement statement = statements.get(index);
            if (statement.span.start() < span.end() && statement.span.end() > span.start()) {
                if (statement.accepted == UNCOUNTED) {
                    statement.accepted = rows.countWithin(statement.span);
                    countedUntil = Math.max(countedUntil, statement.span.end());
                }
                if (statement.stale) {
                    statement.stale = false;
                    statement.repeats |= rows.repeatWithin(statement.span);
                }
                if (statement.accepted == statement.stated && !statement.repeats) {
                    evidenceOutput.vouch(statement.span.start(), statement.span.end());
                }
                if (evidenceOutput.wantsMissing()) {
                    shortfall = (Double.isNaN(shortfall) ? 0 : shortfall)
                            + shareOfShortfall(statement, span) / rows.leafCount();
                }
            }
        }
        earliestNews = EventTime.END;
        reported = null;
        return shortfall;
    }

    private static double shareOfShortfall(CountedStatement statement, Span span) {
        double overlap = (double) Math.min(span.end(), statement.span.end())
                - (double) Math.max(span.start(), statement.span.start());
        return (double) Math.max(0, statement.stated - statement.accepted)
                * overlap
                / ((double) statement.span.end() - (double) statement.span.start());
    }

    boolean speakOf(long time) {
        return statements.stream().anyMatch(statement -> statement.span.contains(time));
    }

    /** Drops the statements that end by a time, and gives the earliest start of the others. */
    long forgetBefore(long time) {
        statements.removeIf(statement -> statement.span.end() <= time);
        return statements.stream()
                .mapToLong(statement -> statement.span.start())
                .min()
                .orElse(EventTime.END);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(statements.stream()
                .flatMapToLong(each -> LongStream.of(each.span.start(), each.span.end(), each.stated))
                .toArray());
        out.writeLongs(statements.stream().mapToLong(each -> each.accepted).toArray());
    }

    @Override
    public void restore(StateReader in) {
        long[] saved = in.readLongs();
        for (int index = 0; index < saved.length; index += 3) {
            add(new Span(saved[index], saved[index + 1]), saved[index + 2]);
        }
        long[] counts = in.version() < SpilledLeafRows.STATE_VERSION ? new long[0] : in.readLongs();
        for (int index = 0; index < counts.length; index++) {
            CountedStatement statement = statements.get(index);
            statement.accepted = counts[index];
            countedUntil = counts[index] == UNCOUNTED ? countedUntil : Math.max(countedUntil, statement.span.end());
        }
    }

    @Override
    public long footprint() {
        return 80 + 80L * statements.size();
    }
}
