package weir.completeness.watch;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.operator.OperatorContext;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.completeness.evaluation.EmptyWindowCountLimit;
import weir.completeness.evaluation.ScopeTimeMappingEvaluator;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.scope.LabelScope;
import weir.support.rows.BoxedRow;

/**
 * The windows of the watched queries that share a shape. One opens when a stream's time reaches its start, which the watermark
 * shows a slack early, and closes with the watermark.
 */
final class WatchedQueryWindows implements Stateful {
    /**
     * An open window.
     *
     * @param bounds as they are shown
     * @param spans the times that each part of the shape asks about
     * @param announced the queries, by their places among the shape's, whose last notice said COMPLETE
     */
    record OpenWindow(Span span, Span bounds, Span[] spans, BitSet announced) {
        boolean asksOfEachPart() {
            for (Span asked : spans) {
                if (asked.start() >= asked.end()) {
                    return false;
                }
            }
            return true;
        }
    }

    private final List<LabelScope.StreamScope> parts;
    private final List<ScopeTimeMappingEvaluator> evaluators;
    private final List<EvidenceLedger> ledgers;
    private final Slicing slicing;
    private final EmptyWindowCountLimit empty;
    private final long slack;
    private final boolean finite;

    /** The times that WHERE lets through to any part. */
    private final Span allowed;

    private final List<OpenWindow> open = new ArrayList<>();
    private @Nullable Span coming;
    private long firstRow = EventTime.END;

    WatchedQueryWindows(LabelScope shape, List<EvidenceLedger> allLedgers, OperatorContext context) {
        parts = shape.parts().toList();
        evaluators = parts.stream()
                .map(part -> new ScopeTimeMappingEvaluator(part, context))
                .toList();
        ledgers = parts.stream()
                .map(part -> allLedgers.get(part.account()))
                .distinct()
                .toList();
        slicing =
                WindowLookup.of(context).slicing(WatchedQueries.windowOf(shape).orElseThrow());
        empty = new EmptyWindowCountLimit(slicing, context);
        slack = ledgers.stream()
                .mapToLong(ledger -> ledger.account().slack())
                .min()
                .orElseThrow();
        finite = ledgers.stream().allMatch(ledger -> ledger.account().stream().finite());
        allowed = new Span(
                parts.stream().mapToLong(LabelScope.StreamScope::from).min().orElseThrow(),
                parts.stream().mapToLong(LabelScope.StreamScope::to).max().orElseThrow());
    }

    List<OpenWindow> open() {
        return open;
    }

    /** When a window next opens or closes; {@link EventTime#END} before the first row. */
    long nextChange(boolean ended) {
        long opening = coming != null && mayOpen(coming, ended) ? coming.start() - slack : EventTime.END;
        return Math.min(
                opening, open.isEmpty() ? EventTime.END : open.get(0).span.end() - 1);
    }

    /** On a live stream, the watermark at which the next window opens, or may. Cutting there tells a leap in time from many rows. */
    long deadline(long watermark) {
        return finite ? EventTime.END : coming == null ? watermark + 1 : coming.start() - slack + 1;
    }

    /** Leaves out the windows that a live stream's watermark has leapt over, if they are too many. */
    void skipLeapTo(long watermark) {
        if (!finite
                && coming != null
                && watermark != EventTime.END
                && empty.skips(ledgers.get(0), coming.start() - 1, Math.min(watermark, allowed.end()))) {
            coming = slicing.windowEndingAfter(watermark);
        }
    }

    /** Opens the windows that are due, and gives them. None opens past the last row of an input that ends. */
    List<OpenWindow> openDue(long now, boolean ended) {
        for (EvidenceLedger ledger : ledgers) {
            firstRow = Math.min(firstRow, ledger.rowSpan().map(Span::start).orElse(EventTime.END));
        }
        if (coming == null && firstRow != EventTime.END) {
            coming = slicing.windowEndingAfter(Math.max(firstRow - slack, allowed.start()));
        }
        int before = open.size();
        while (coming != null && coming.start() - slack <= now && mayOpen(coming, ended)) {
            open.add(window(coming, new BitSet()));
            coming = slicing.windowEndingAfter(coming.end());
        }
        return List.copyOf(open.subList(before, open.size()));
    }

    /** Whether a window ends after the first row. Nothing is said of earlier ones. */
    boolean counts(OpenWindow window) {
        return window.span.end() > firstRow;
    }

    /** The earliest time of an account that a window which closes from a time on may ask about. */
    long horizon(int account, long time) {
        return IntStream.range(0, parts.size())
                .filter(part -> parts.get(part).account() == account)
                .mapToLong(part -> evaluators.get(part).horizon(time))
                .min()
                .orElse(time);
    }

    private boolean mayOpen(Span window, boolean ended) {
        return window.start() < allowed.end()
                && (!(ended || finite)
                        || ledgers.stream()
                                .anyMatch(ledger -> ledger.hasUnreadRows()
                                        || ledger.rowSpan().map(Span::end).orElse(EventTime.BEGINNING)
                                                > window.start()));
    }

    private OpenWindow window(Span span, BitSet announced) {
        return new OpenWindow(
                span,
                new Span(span.start() - slicing.shift(), span.end() - slicing.shift()),
                evaluators.stream()
                        .map(evaluator -> evaluator.spanFor(span.end() - 1, names -> BoxedRow.EMPTY))
                        .toArray(Span[]::new),
                announced);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(coming == null ? EventTime.END : coming.end());
        out.writeLongs(open.stream().mapToLong(window -> window.span.end()).toArray());
        open.forEach(window -> out.writeLongs(window.announced.toLongArray()));
    }

    @Override
    public void restore(StateReader in) {
        long comingEnd = in.readLong();
        coming = comingEnd == EventTime.END ? null : slicing.windowEndingAfter(comingEnd - 1);
        for (long end : in.readLongs()) {
            open.add(window(slicing.windowEndingAfter(end - 1), BitSet.valueOf(in.readLongs())));
        }
    }

    @Override
    public long footprint() {
        return open.stream()
                .mapToLong(window -> 200 + window.announced.size() / Byte.SIZE)
                .sum();
    }
}
