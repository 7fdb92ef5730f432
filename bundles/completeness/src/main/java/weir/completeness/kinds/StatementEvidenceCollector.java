package weir.completeness.kinds;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.plan.Parameters;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.roster.ColumnByNameFinder;
import weir.completeness.roster.PackedIntLists;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.roster.RosterLeafKeyIndex;
import weir.completeness.time.IntervalSetTable;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SortedTimeEntries;
import weir.completeness.time.SpilledLeafRows;
import weir.support.keys.KeyIndex;
import weir.support.rows.CompositeState;

/** The collector of {@link StatementEvidenceKind}. A statement is kept once, at the node of the roster that it names. */
final class StatementEvidenceCollector implements EvidenceCollector {
    /** The statements that name the same levels, by their nodes. */
    private record StatementsAtLevels(
            long named, RosterLeafKeyIndex nodes, IntervalSetTable uncounted, RowCountStatementsByNode counted)
            implements CompositeState {
        @Override
        public List<Stateful> parts() {
            return List.of(uncounted, counted);
        }
    }

    private final EvidenceContext context;
    private final String source;
    private final StatementRosterNodeMatcher matcher;
    private final boolean counts;

    /** For a stream, the longest that a counted statement may be. */
    private final @Nullable Long longestAllowed;

    private StatementsAtLevels[] statementsAtLevels = {};
    private final LazyPerLeafState<SortedTimeEntries> rowTimes = new LazyPerLeafState<>(SortedTimeEntries::new);
    private final SpilledLeafRows spilledRowTimes;

    StatementEvidenceCollector(Parameters bound, EvidenceContext context) {
        this.context = context;
        source = bound.text(StatementEvidenceKind.SOURCE);
        counts = bound.flag(StatementEvidenceKind.ROW_COUNT);
        longestAllowed = bound.find(StatementEvidenceKind.MAX_STATEMENT.name(), Long.class)
                .orElse(null);
        matcher = new StatementRosterNodeMatcher(context);
        spilledRowTimes = new SpilledLeafRows(context.context());
    }

    @Override
    public RowReader reader(Batch rows, int[] leaves) {
        return (from, to, watermark) -> read(rows.times(), leaves, from, to);
    }

    private void read(long[] times, int[] leaves, int from, int to) {
        for (int row = from; counts && row < to; row++) {
            long time = times[row];
            rowTimes.at(leaves[row]).add(time, 0);
            for (StatementsAtLevels tier : statementsAtLevels) {
                int node = tier.nodes.keyOf(leaves[row]);
                Span news = tier.counted.noteRow(node, time);
                if (news != null) {
                    report(tier, node, news.start(), news.end());
                }
            }
        }
    }

    private void report(StatementsAtLevels tier, int node, long start, long end) {
        tier.nodes.leaves().forEach(node, leaf -> context.revised(leaf, start, end));
    }

    @Override
    public boolean reportsRevisedTimes() {
        return true;
    }

    @Override
    public void hear(Batch statements) {
        matcher.match(statements, this::hear);
    }

    @Override
    public void forgetStatements() {
        statementsAtLevels = new StatementsAtLevels[0];
    }

    private void hear(Batch statements, long named, int[] nodes) {
        LongColumn since = column(statements, RosterHierarchy.SINCE);
        LongColumn until = column(statements, RosterHierarchy.UNTIL);
        LongColumn stated = counts ? column(statements, StatementEvidenceKind.ROW_COUNT) : null;
        StatementsAtLevels tier = tier(named);
        for (int row : roughlySorted(nodes, tier.nodes.size())) {
            long start = since.isNull(row) ? EventTime.BEGINNING : since.get(row);
            long end = until.isNull(row) ? EventTime.END : until.get(row);
            String fault = faultOf(start, end, nodes[row], stated != null && !stated.isNull(row));
            if (fault != null) {
                context.context()
                        .warnings()
                        .warn(
                                "ignored statements in " + source,
                                "a statement in " + source + " on " + matcher.ofStatement(statements, row, named)
                                        + " is ignored: it " + fault);
                continue;
            }
            if (stated != null && !stated.isNull(row)) {
                tier.counted.at(nodes[row]).add(new Span(start, end), stated.get(row));
            } else {
                tier.uncounted.add(nodes[row], start, end);
            }
            report(tier, nodes[row], start, end);
        }
    }

    /** The places of some nodes, sorted into a few hundred ranges. In a large roster, that keeps the work within the processor's cache. */
    private static int[] roughlySorted(int[] nodes, int bound) {
        int shift = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(bound) - Byte.SIZE);
        var starts = new int[(bound >> shift) + 2];
        for (int node : nodes) {
            starts[((node + 1) >> shift) + 1]++;
        }
        for (int range = 1; range < starts.length; range++) {
            starts[range] += starts[range - 1];
        }
        var places = new int[nodes.length];
        for (int row = 0; row < nodes.length; row++) {
            places[starts[(nodes[row] + 1) >> shift]++] = row;
        }
        return places;
    }

    private @Nullable String faultOf(long start, long end, int node, boolean counted) {
        if (start > end) {
            return "ends before it starts";
        }
        if (node == KeyIndex.ABSENT) {
            return "matches no leaf of the roster";
        }
        return counted && longestAllowed != null && end > EventTime.plus(start, longestAllowed)
                ? "counts the rows of more than max_statement; raise that"
                : null;
    }

    private LongColumn column(Batch statements, String name) {
        Schema schema = context.statements();
        return (LongColumn) statements.column(schema.indexOf(
                ColumnByNameFinder.find(schema, name).orElseThrow().name()));
    }

    private StatementsAtLevels tier(long named) {
        for (StatementsAtLevels tier : statementsAtLevels) {
            if (tier.named == named) {
                return tier;
            }
        }
        RosterLeafKeyIndex nodes = matcher.index(named);
        var tier = new StatementsAtLevels(
                named, nodes, new IntervalSetTable(nodes.size()), new RowCountStatementsByNode(context.context()));
        statementsAtLevels =
                Stream.concat(Stream.of(statementsAtLevels), Stream.of(tier)).toArray(StatementsAtLevels[]::new);
        return tier;
    }

    @Override
    public void testify(int leaf, Span span, EvidenceOutput evidenceOutput) {
        double shortfall = Double.NaN;
        for (StatementsAtLevels tier : statementsAtLevels) {
            int node = tier.nodes.keyOf(leaf);
            tier.uncounted.within(node, span, evidenceOutput::vouchForSending);
            RowCountEvidenceStatements counted = tier.counted.find(node);
            if (counted != null) {
                double ofNode = counted.testify(span, new RowsUnder(tier.nodes.leaves(), node), evidenceOutput);
                shortfall = Double.isNaN(shortfall) || ofNode > shortfall ? ofNode : shortfall;
            }
        }
        if (!Double.isNaN(shortfall)) {
            evidenceOutput.missing(shortfall);
        }
    }

    @Override
    public long forgetBefore(long time) {
        LongSummaryStatistics needed = LongStream.of(
                        longestAllowed == null ? time : EventTime.plus(time, -longestAllowed))
                .summaryStatistics();
        for (StatementsAtLevels tier : statementsAtLevels) {
            tier.uncounted.forgetBefore(time);
            needed.accept(tier.counted.forgetBefore(time));
        }
        rowTimes.forEach(times -> times.forgetBefore(needed.getMin()));
        spilledRowTimes.forgetBefore(needed.getMin());
        return counts ? needed.getMin() : time;
    }

    @Override
    public long lookahead() {
        return EventTime.END;
    }

    @Override
    public Optional<String> cite(int leaf, long time) {
        for (StatementsAtLevels tier : statementsAtLevels) {
            int node = tier.nodes.keyOf(leaf);
            RowCountEvidenceStatements counted = tier.counted.find(node);
            if (tier.uncounted.overlaps(node, new Span(time, time + 1)) || (counted != null && counted.speakOf(time))) {
                return Optional.of("the statement in " + source + " on " + matcher.aboveLeaf(leaf, tier.named));
            }
        }
        return Optional.of("a statement in " + source);
    }

    /** The statements of a table stay, since only they tell how far back rows are needed. */
    @Override
    public void spill() {
        spilledRowTimes.takeAll(rowTimes, times -> times);
        if (longestAllowed != null) {
            CompositeState.of(List.of(statementsAtLevels)).spill();
        }
    }

    @Override
    public void save(StateWriter out) {
        if (spilledRowTimes.isIncremental()) {
            spill();
        }
        out.writeLongs(Stream.of(statementsAtLevels)
                .mapToLong(StatementsAtLevels::named)
                .toArray());
        CompositeState.of(List.of(statementsAtLevels)).save(out);
        rowTimes.save(out);
        spilledRowTimes.save(out);
    }

    @Override
    public void restore(StateReader in) {
        for (long named : in.readLongs()) {
            tier(named).restore(in);
        }
        rowTimes.restore(in);
        spilledRowTimes.restore(in);
    }

    @Override
    public long footprint() {
        return CompositeState.of(List.of(statementsAtLevels)).footprint() + rowTimes.footprint();
    }

    private final class RowsUnder implements RowCountEvidenceStatements.AcceptedRows {
        private final PackedIntLists leaves;
        private final int node;

        RowsUnder(PackedIntLists leaves, int node) {
            this.leaves = leaves;
            this.node = node;
        }

        @Override
        public long countWithin(Span span) {
            long count = 0;
            for (int leaf : leaves.copy(node)) {
                SortedTimeEntries times = rowTimes.find(leaf);
                count += times == null ? 0 : times.countWithin(span) + spilledRowTimes.countWithin(leaf, span);
            }
            return count;
        }

        @Override
        public boolean repeatWithin(Span span) {
            return IntStream.of(leaves.copy(node)).anyMatch(leaf -> context.hasRepeat(leaf, span));
        }

        @Override
        public int leafCount() {
            return leaves.size(node);
        }
    }
}
