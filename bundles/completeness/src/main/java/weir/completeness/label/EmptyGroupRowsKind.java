package weir.completeness.label;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.MomentHandling;
import weir.api.operator.Moments;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.completeness.evaluation.EmptyWindowCountLimit;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.completeness.scope.ScopeTimeRangeMapping;
import weir.completeness.time.IntervalSet;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;

/** For INCLUDE EMPTY: a row for each group that has a scope, in each window from the stream's first row to its last. */
public final class EmptyGroupRowsKind implements OperatorKind {
    public static final String KIND = "openings";
    private static final String EARLY_BY = "early_by";

    private final EvidenceKindRegistry kinds;

    public EmptyGroupRowsKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    /**
     * @param part whose pins are named after the keys, and whose first rule is that of the aggregate's own window
     * @param earlyBy as in {@link WindowStep#earlyBy}, or 0
     */
    public static Plan plan(
            LabelScope.StreamScope part, EvidenceLedgerInputs account, Schema bounds, Schema keys, long earlyBy) {
        var own = new LabelScope.StreamScope(
                0,
                part.leaves(),
                part.from(),
                part.to(),
                part.rules().stream()
                        .filter(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.WINDOWS
                                || rule.kind() == ScopeTimeRangeMapping.SpanChange.WHOLE)
                        .map(ScopeTimeRangeMapping::withoutTables)
                        .toList());
        var scopeWithInputs = new LabelScopeWithInputs(own, List.of(account.withoutEvidence()));
        return Plan.making(
                KIND,
                scopeWithInputs.parameters().with(EARLY_BY, earlyBy),
                scopeWithInputs.inputs(),
                bounds.plus(keys));
    }

    /** As {@link WindowStep#earlyByAtMost}. A group must not be opened before its window has given its rows. */
    public static Plan earlyByAtMost(Plan step, long most) {
        return step.withParameters(step.parameters()
                .with(EARLY_BY, Math.min(most, step.parameters().integer(EARLY_BY))));
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "A row for each group of the roster in each window.")
                .reading(EmptyWindowCountLimit.MOST);
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(step, 0);
        return new EmptyGroupRowsOperator(
                step,
                scopeWithInputs,
                new ScopeCoverageEvaluator(scopeWithInputs, step.schema(), kinds, context),
                context);
    }

    /** Its windows run from the stream's first row to its last, so shards of its leaves also get a second account that tells of those. */
    @Override
    public Sharding sharding(Plan step, PlanPropertyLookup lookup) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(step, 0);
        EvidenceLedgerInputs account = scopeWithInputs.ledgerInputs().get(0);
        var part = (LabelScope.StreamScope) scopeWithInputs.scope();
        WindowCall window = part.rules().get(0).window();
        if (step.parameters().integer(EARLY_BY) != 0 || !account.isFedDirectly(lookup)) {
            return new Sharding.InStep();
        }
        if (window == null
                || part.rules().size() > 1
                || account.hierarchy() == null
                || part.leaves().shared() != null) {
            return Sharding.ONE_TASK;
        }
        if (scopeWithInputs.ledgerInputs().size() == 1) {
            var signs = new EvidenceLedgerInputs(
                    account.stream(), NonEmptySliceMarkerKind.plan(account.feed(), window), null, List.of());
            var both = new LabelScopeWithInputs(part, List.of(account, signs));
            return new Sharding.Instead(
                    Plan.making(KIND, both.parameters().with(EARLY_BY, 0L), both.inputs(), step.schema()));
        }
        List<Assignment> pins = LabelSharding.pinsOnKeys(part, account, step.schema());
        List<Expression> leaf = pins.isEmpty()
                ? LabelSharding.leafOf(account)
                : pins.stream().map(Assignment::expression).toList();
        return new Sharding.ByKeys(
                List.of(leaf, leaf, List.of()),
                LabelSharding.pinned(pins),
                new Sharding.Order.By(step.schema().names()));
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        if (step.parameters().integer(EARLY_BY) != 0) {
            return MomentHandling.READ;
        }
        var part = (LabelScope.StreamScope) LabelScopeWithInputs.of(step, 0).scope();
        return part.rules().get(0).window() == null ? MomentHandling.UNKNOWN : MomentHandling.BY_WATERMARK;
    }

    @Override
    public String explain(Plan step) {
        return "for the empty groups of "
                + LabelScopeWithInputs.of(step, 0).ledgerInputs().get(0).stream()
                        .name();
    }

    private static final class EmptyGroupRowsOperator extends ScopeEvaluatingOperator {
        /** The ledger that knows when the stream begins and ends. */
        private final EvidenceLedger whole;

        private final List<Type> types;
        private final long earlyBy;
        private final boolean live;
        private final @Nullable EmptyWindowCountLimit empty;
        private final @Nullable Slicing slicing;
        /** The times that WHERE lets through. */
        private final Span allowed;
        /** For each key, its place among the pins. */
        private final int[] keys;
        /** The ends of the windows that have been opened, and all between. */
        private final IntervalSet opened = new IntervalSet();

        private final Moments moments;
        private final DeferredEvidenceRows evidence;

        /** The next window to be opened, once that is known. */
        private @Nullable Span next;

        EmptyGroupRowsOperator(
                Plan step,
                LabelScopeWithInputs scopeWithInputs,
                ScopeCoverageEvaluator evaluator,
                OperatorContext context) {
            super(evaluator, 0);
            var part = (LabelScope.StreamScope) scopeWithInputs.scope();
            whole = evaluator.ledger(scopeWithInputs.ledgerInputs().size() - 1);
            types = step.schema().types();
            moments = context.moments();
            evidence = new DeferredEvidenceRows(evaluator, step.inputs());
            live = !whole.account().stream().finite();
            earlyBy = step.parameters().integer(EARLY_BY);
            allowed = new Span(part.from(), part.to());
            WindowCall window = part.rules().get(0).window();
            slicing = window == null ? null : WindowLookup.of(context).slicing(window);
            empty = slicing == null ? null : new EmptyWindowCountLimit(slicing, context);
            List<String> pins =
                    part.leaves().pins().stream().map(Assignment::name).toList();
            keys = step.schema().names().stream()
                    .skip(window == null ? 0 : 2)
                    .mapToInt(pins::indexOf)
                    .toArray();
        }

        @Override
        void takeEvidence(int input, Batch rows) {
            if (earlyBy == 0) {
                super.takeEvidence(input, rows);
            } else {
                evidence.add(input, rows);
            }
        }

        @Override
        public long advance(long watermark, Output out) {
            var buffer = new OutputBuffer(types, out);
            long own = earlyBy == 0 ? openDue(watermark, buffer) : openByMoments(buffer);
            buffer.flush();
            return own;
        }

        /** Looks only at the moments at which a window can open: the next one, or one before the first row so far. */
        private long openByMoments(OutputBuffer out) {
            evidence.begin();
            Batch feed = evidence.feedOf(0);
            long firstRow = whole.firstRow();
            long lastRow = whole.lastRow();
            long own = EventTime.BEGINNING;
            for (int moment = moments.first(), row = 0; moment <= moments.last(); moment++) {
                boolean due = moment == moments.last();
                for (; row < feed.size() && feed.moment(row) <= moment; row++) {
                    due |= feed.times()[row] < firstRow;
                    firstRow = Math.min(firstRow, feed.times()[row]);
                    lastRow = Math.max(lastRow, feed.times()[row]);
                }
                long watermark = moments.watermarkAfter(moment);
                if (due || next == null || isDue(next, Math.max(lastRow, watermark), watermark)) {
                    evidence.handOver(moment);
                    out.atMoment(moment);
                    own = openDue(watermark, out);
                }
            }
            return own;
        }

        private boolean isDue(Span window, long lastStart, long watermark) {
            return window.start() <= lastStart
                    && window.start() < allowed.end()
                    && window.end() <= EventTime.plus(watermark, earlyBy);
        }

        private long openDue(long watermark, OutputBuffer outputBuffer) {
            if (watermark == EventTime.BEGINNING) {
                return watermark;
            }
            evaluator.ledgerOf(0).evidenceStore().keepQuiet();
            readRows();
            Optional<Span> rows = whole.rowSpan();
            long own = watermark;
            if (slicing == null) {
                own = rows.map(span -> span.end() - 1).orElse(EventTime.BEGINNING);
                if (watermark == EventTime.END) {
                    open(rows.isPresent() ? own : 0, BoxedRow.EMPTY, outputBuffer);
                }
            } else if (rows.isPresent()) {
                openWindows(slicing, rows.get(), watermark, outputBuffer);
            }
            return Math.min(own, watermark);
        }

        /** Reads up to one window's end at a time, so that a leap in time is seen before any of its windows is filled. */
        private void readRows() {
            while (slicing != null && !live && whole.nextNews() != EventTime.END) {
                Optional<Span> before = whole.rowSpan();
                long news = whole.nextNews();
                evaluator.readFor(
                        before.isEmpty()
                                ? news
                                : Math.max(news, slicing.windowEndingAfter(news).end() - 1));
                Span after = whole.rowSpan().orElse(null);
                if (before.isPresent() && after != null) {
                    requireNonNull(empty)
                            .refuseLeap(
                                    whole,
                                    Math.max(before.get().end() - 1, allowed.start()),
                                    Math.min(after.end(), allowed.end()) - 1);
                }
            }
            evaluator.readFor(EventTime.END);
        }

        private void openWindows(Slicing edges, Span rows, long watermark, OutputBuffer out) {
            long lastStart = watermark == EventTime.END ? rows.end() - 1 : Math.max(rows.end() - 1, watermark);
            Span window = edges.windowEndingAfter(Math.max(rows.start(), allowed.start()));
            long firstEnd = window.end();
            long reached = Math.min(Math.min(watermark, lastStart), allowed.end());
            long lastRowBefore = EventTime.END;
            boolean mayLeap = live;
            while (isDue(window, lastStart, watermark)) {
                if (opened.covers(window.end(), window.end() + 1)) {
                    opened.add(firstEnd, window.end());
                    window = edges.windowEndingAfter(opened.end(opened.size() - 1) - 1);
                } else if (mayLeap && window.start() > lastRowBefore) {
                    mayLeap = false;
                    if (requireNonNull(empty).skips(whole, window.start() - 1, reached)) {
                        window = edges.windowEndingAfter(reached);
                        opened.add(firstEnd, window.end());
                    }
                } else {
                    // The last watermark was before this window's end, and only the row that has passed that is new.
                    lastRowBefore = Math.min(
                            lastRowBefore,
                            EventTime.plus(window.end() - 1, whole.account().slack()));
                    open(
                            window.end() - 1,
                            BoxedRow.ofValues(window.start() - edges.shift(), window.end() - edges.shift()),
                            out);
                    opened.add(firstEnd, window.end() + 1);
                    window = edges.windowEndingAfter(window.end());
                }
            }
            next = window;
            if (watermark != EventTime.END) {
                evaluator.forgetBefore(watermark);
            }
        }

        private void open(long time, BoxedRow bounds, OutputBuffer out) {
            out.at(time);
            evaluator.groupsWithScope(0, time).forEach(group -> out.insert(bounds.plus(group.select(keys))));
        }

        /** A live stream is cut at each window's end, so that a leap in its time is told from many rows. */
        @Override
        public long deadline() {
            if (earlyBy != 0 || !live || slicing == null) {
                return EventTime.END;
            }
            return next == null ? moments.watermark() + 1 : next.end();
        }

        @Override
        public List<Stateful> parts() {
            return List.of(evaluator, opened, evidence);
        }
    }
}
