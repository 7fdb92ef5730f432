package weir.completeness.kinds;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.held.Parts;
import weir.api.keys.KeyIndex;
import weir.api.plan.Parameters;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.Hearing;
import weir.completeness.evidence.Testimony;
import weir.completeness.evidence.Witness;
import weir.completeness.roster.Columns;
import weir.completeness.roster.Hierarchy;
import weir.completeness.roster.LeafIndex;
import weir.completeness.roster.Lists;
import weir.completeness.time.Numbered;
import weir.completeness.time.StretchTable;
import weir.completeness.time.Timeline;

/** The witness of {@link Statements}. A statement is kept once, at the node of the roster that it names. */
final class Claims implements Witness {
    /** The statements that name the same levels, by their nodes. */
    private record Tier(long named, LeafIndex nodes, StretchTable uncounted, Numbered<Counts> counted)
            implements Parts {
        @Override
        public List<Stateful> parts() {
            return List.of(uncounted, counted);
        }
    }

    private final Hearing hearing;
    private final String source;
    private final Patterns patterns;
    private final boolean counts;

    /** For a stream, the longest that a counted statement may be. */
    private final @Nullable Long longestAllowed;

    private Tier[] tiers = {};
    private final Numbered<Timeline> rowTimes = new Numbered<>(Timeline::new);
    private final IntConsumer revised;

    Claims(Parameters bound, Hearing hearing) {
        this.hearing = hearing;
        source = bound.text(Statements.SOURCE);
        counts = bound.flag(Statements.ROW_COUNT);
        longestAllowed = bound.find(Statements.MAX_STATEMENT.name(), Long.class).orElse(null);
        patterns = new Patterns(hearing);
        revised = hearing::revised;
    }

    @Override
    public void read(Batch rows, int[] leaves, long watermark) {
        for (int row = 0; counts && row < leaves.length; row++) {
            long time = rows.times()[row];
            rowTimes.at(leaves[row]).add(time, 0);
            for (Tier tier : tiers) {
                int node = tier.nodes.keyOf(leaves[row]);
                Counts counted = tier.counted.find(node);
                if (counted != null && counted.noteRow(time)) {
                    tier.nodes.leaves().forEach(node, revised);
                }
            }
        }
    }

    @Override
    public void hear(Batch statements) {
        patterns.match(statements, this::hear);
    }

    @Override
    public void forgetStatements() {
        tiers = new Tier[0];
    }

    private void hear(Batch statements, long named, int[] nodes) {
        LongColumn since = column(statements, Hierarchy.SINCE);
        LongColumn until = column(statements, Hierarchy.UNTIL);
        LongColumn stated = counts ? column(statements, Statements.ROW_COUNT) : null;
        Tier tier = tier(named);
        for (int row : roughlySorted(nodes, tier.nodes.size())) {
            long start = since.isNull(row) ? EventTime.BEGINNING : since.get(row);
            long end = until.isNull(row) ? EventTime.END : until.get(row);
            String fault = faultOf(start, end, nodes[row], stated != null && !stated.isNull(row));
            if (fault != null) {
                hearing.context()
                        .warnings()
                        .warn(
                                "ignored statements in " + source,
                                "a statement in " + source + " on " + patterns.ofStatement(statements, row, named)
                                        + " is ignored: it " + fault);
                continue;
            }
            if (stated != null && !stated.isNull(row)) {
                tier.counted.at(nodes[row]).add(new Span(start, end), stated.get(row));
            } else {
                tier.uncounted.add(nodes[row], start, end);
            }
            tier.nodes.leaves().forEach(nodes[row], revised);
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
        Schema schema = hearing.statements();
        return (LongColumn) statements.column(
                schema.indexOf(Columns.find(schema, name).orElseThrow().name()));
    }

    private Tier tier(long named) {
        for (Tier tier : tiers) {
            if (tier.named == named) {
                return tier;
            }
        }
        LeafIndex nodes = patterns.index(named);
        var tier = new Tier(named, nodes, new StretchTable(nodes.size()), new Numbered<>(Counts::new));
        tiers = Stream.concat(Stream.of(tiers), Stream.of(tier)).toArray(Tier[]::new);
        return tier;
    }

    @Override
    public void testify(int leaf, Span span, Testimony testimony) {
        double shortfall = Double.NaN;
        for (Tier tier : tiers) {
            int node = tier.nodes.keyOf(leaf);
            tier.uncounted.within(node, span, testimony::vouchForSending);
            Counts counted = tier.counted.find(node);
            if (counted != null) {
                double ofNode = counted.testify(span, new RowsUnder(tier.nodes.leaves(), node), testimony);
                shortfall = Double.isNaN(shortfall) || ofNode > shortfall ? ofNode : shortfall;
            }
        }
        if (!Double.isNaN(shortfall)) {
            testimony.missing(shortfall);
        }
    }

    @Override
    public long forgetBefore(long time) {
        LongSummaryStatistics needed = LongStream.of(
                        longestAllowed == null ? time : EventTime.plus(time, -longestAllowed))
                .summaryStatistics();
        for (Tier tier : tiers) {
            tier.uncounted.forgetBefore(time);
            tier.counted.forEach(counted -> needed.accept(counted.forgetBefore(time)));
        }
        rowTimes.forEach(times -> times.forgetBefore(needed.getMin()));
        return counts ? needed.getMin() : time;
    }

    @Override
    public long lookahead() {
        return EventTime.END;
    }

    @Override
    public Optional<String> cite(int leaf, long time) {
        for (Tier tier : tiers) {
            int node = tier.nodes.keyOf(leaf);
            Counts counted = tier.counted.find(node);
            if (tier.uncounted.overlaps(node, new Span(time, time + 1)) || (counted != null && counted.speakOf(time))) {
                return Optional.of("the statement in " + source + " on " + patterns.aboveLeaf(leaf, tier.named));
            }
        }
        return Optional.of("a statement in " + source);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(Stream.of(tiers).mapToLong(Tier::named).toArray());
        Parts.of(List.of(tiers)).save(out);
        rowTimes.save(out);
    }

    @Override
    public void restore(StateReader in) {
        for (long named : in.readLongs()) {
            tier(named).restore(in);
        }
        rowTimes.restore(in);
    }

    @Override
    public long footprint() {
        return Parts.of(List.of(tiers)).footprint() + rowTimes.footprint();
    }

    private final class RowsUnder implements Counts.Rows {
        private final Lists leaves;
        private final int node;

        RowsUnder(Lists leaves, int node) {
            this.leaves = leaves;
            this.node = node;
        }

        @Override
        public long countWithin(Span span) {
            return IntStream.of(leaves.copy(node))
                    .mapToObj(rowTimes::find)
                    .mapToLong(times -> times == null ? 0 : times.countWithin(span))
                    .sum();
        }

        @Override
        public boolean repeatWithin(Span span) {
            return IntStream.of(leaves.copy(node)).anyMatch(leaf -> hearing.hasRepeat(leaf, span));
        }

        @Override
        public int leafCount() {
            return leaves.size(node);
        }
    }
}
