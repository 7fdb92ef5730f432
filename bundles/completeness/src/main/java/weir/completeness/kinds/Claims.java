package weir.completeness.kinds;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.plan.Parameters;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.Hearing;
import weir.completeness.evidence.Testimony;
import weir.completeness.evidence.Witness;
import weir.completeness.roster.Columns;
import weir.completeness.roster.Hierarchy;
import weir.completeness.time.PerLeaf;
import weir.completeness.time.Stretches;
import weir.completeness.time.Timeline;

/**
 * The witness of {@link Statements}. A statement is kept once, at the node of the roster that it names, and each leaf
 * knows the nodes above it.
 */
final class Claims implements Witness {
    private static final class Counted {
        final Span span;
        final long stated;
        long accepted;
        boolean repeats;
        long countedAt = -1;

        Counted(Span span, long stated) {
            this.span = span;
            this.stated = stated;
        }
    }

    private record Node(int[] leaves, Stretches uncounted, List<Counted> counted) {}

    private final Hearing hearing;
    private final String source;
    private final Patterns patterns;
    private final boolean counts;
    /** For a stream, the longest that a counted statement may be. */
    private final @Nullable Long longestAllowed;

    private final Map<Patterns.Pattern, Node> nodes = new LinkedHashMap<>();
    private final List<List<Node>> nodesAbove;
    private final PerLeaf<Timeline> rowTimes = new PerLeaf<>(Timeline::new);
    private long reads;

    Claims(Parameters bound, Hearing hearing) {
        this.hearing = hearing;
        source = bound.text(Statements.SOURCE);
        counts = bound.flag(Statements.ROW_COUNT);
        longestAllowed = bound.find(Statements.MAX_STATEMENT.name(), Long.class).orElse(null);
        patterns = new Patterns(hearing);
        nodesAbove = new ArrayList<>(Collections.nCopies(hearing.leafCount(), List.of()));
    }

    @Override
    public void read(Batch rows, int[] leaves, long watermark) {
        reads++;
        for (int row = 0; counts && row < leaves.length; row++) {
            rowTimes.at(leaves[row]).add(rows.times()[row], 0);
        }
    }

    @Override
    public void hear(Batch statements) {
        Column since = column(statements, Hierarchy.SINCE);
        Column until = column(statements, Hierarchy.UNTIL);
        Column stated = counts ? column(statements, Statements.ROW_COUNT) : null;
        for (int row = 0; row < statements.size(); row++) {
            long start = since.value(row) instanceof Long time ? time : EventTime.BEGINNING;
            long end = until.value(row) instanceof Long time ? time : EventTime.END;
            Patterns.Pattern pattern = patterns.of(statements, row);
            if (start > end) {
                ignore(pattern, "ends before it starts");
            } else if (patterns.leavesOf(pattern).length == 0) {
                ignore(pattern, "matches no leaf of the roster");
            } else if (stated != null && stated.value(row) instanceof Long count) {
                hearCounted(pattern, new Counted(new Span(start, end), count));
            } else {
                node(pattern).uncounted.add(start, end);
            }
        }
    }

    private void hearCounted(Patterns.Pattern pattern, Counted statement) {
        if (longestAllowed != null && statement.span.end() > EventTime.plus(statement.span.start(), longestAllowed)) {
            ignore(pattern, "counts the rows of more than max_statement; raise that");
            return;
        }
        List<Counted> known = node(pattern).counted;
        if (known.stream().noneMatch(other -> other.span.equals(statement.span) && other.stated == statement.stated)) {
            known.add(statement);
        }
    }

    private void ignore(Patterns.Pattern pattern, String why) {
        hearing.context()
                .warnings()
                .warn(
                        "ignored statements in " + source,
                        "a statement in " + source + " on " + patterns.inWords(pattern) + " is ignored: it " + why);
    }

    private Column column(Batch statements, String name) {
        return statements.column(hearing.statements()
                .indexOf(Columns.find(hearing.statements(), name).orElseThrow().name()));
    }

    private Node node(Patterns.Pattern pattern) {
        return nodes.computeIfAbsent(pattern, unused -> {
            var node = new Node(patterns.leavesOf(pattern), new Stretches(), new ArrayList<>());
            for (int leaf : node.leaves) {
                nodesAbove.set(
                        leaf,
                        Stream.concat(nodesAbove.get(leaf).stream(), Stream.of(node))
                                .toList());
            }
            return node;
        });
    }

    @Override
    public void testify(int leaf, Span span, Testimony testimony) {
        double shortfall = Double.NaN;
        for (Node node : nodesAbove.get(leaf)) {
            node.uncounted.within(span, testimony::vouchForSending);
            double ofNode = Double.NaN;
            for (Counted statement : node.counted) {
                if (statement.span.start() < span.end() && statement.span.end() > span.start()) {
                    count(node, statement);
                    if (statement.accepted == statement.stated && !statement.repeats) {
                        testimony.vouch(statement.span.start(), statement.span.end());
                    }
                    ofNode = (Double.isNaN(ofNode) ? 0 : ofNode)
                            + shareOfShortfall(statement, span) / node.leaves.length;
                }
            }
            shortfall = Double.isNaN(shortfall) || ofNode > shortfall ? ofNode : shortfall;
        }
        if (!Double.isNaN(shortfall)) {
            testimony.missing(shortfall);
        }
    }

    private void count(Node node, Counted statement) {
        if (statement.countedAt != reads) {
            statement.countedAt = reads;
            statement.accepted = 0;
            for (int leaf : node.leaves) {
                Timeline times = rowTimes.find(leaf);
                statement.accepted += times == null ? 0 : times.countWithin(statement.span);
                statement.repeats |= hearing.hasRepeat(leaf, statement.span);
            }
        }
    }

    private static double shareOfShortfall(Counted statement, Span span) {
        double overlap = (double) Math.min(span.end(), statement.span.end())
                - (double) Math.max(span.start(), statement.span.start());
        return (double) Math.max(0, statement.stated - statement.accepted)
                * overlap
                / ((double) statement.span.end() - (double) statement.span.start());
    }

    @Override
    public long forgetBefore(long time) {
        long counted = longestAllowed == null ? time : EventTime.plus(time, -longestAllowed);
        for (Node node : nodes.values()) {
            node.uncounted.forgetBefore(time);
            node.counted.removeIf(statement -> statement.span.end() <= time);
            for (Counted statement : node.counted) {
                counted = Math.min(counted, statement.span.start());
            }
        }
        long needed = counted;
        rowTimes.forEach(times -> times.forgetBefore(needed));
        return counts ? needed : time;
    }

    @Override
    public long lookahead() {
        return EventTime.END;
    }

    @Override
    public boolean isLeafwise() {
        return !counts;
    }

    @Override
    public Optional<String> cite(int leaf, long time) {
        return nodes.entrySet().stream()
                .filter(node -> nodesAbove.get(leaf).contains(node.getValue()))
                .filter(node -> node.getValue().uncounted.covers(time, time + 1)
                        || node.getValue().counted.stream().anyMatch(statement -> statement.span.contains(time)))
                .map(node -> "the statement in " + source + " on " + patterns.inWords(node.getKey()))
                .findFirst()
                .or(() -> Optional.of("a statement in " + source));
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(nodes.size());
        nodes.forEach((pattern, node) -> {
            Patterns.write(out, pattern);
            node.uncounted.save(out);
            out.writeInt(node.counted.size());
            node.counted.forEach(statement ->
                    out.writeLongs(new long[] {statement.span.start(), statement.span.end(), statement.stated}));
        });
        rowTimes.save(out);
    }

    @Override
    public void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            Node node = node(Patterns.read(in));
            node.uncounted.restore(in);
            for (int statements = in.readInt(); statements > 0; statements--) {
                long[] saved = in.readLongs();
                node.counted.add(new Counted(new Span(saved[0], saved[1]), saved[2]));
            }
        }
        rowTimes.restore(in);
    }

    @Override
    public long footprint() {
        return 300L * nodes.size() + rowTimes.footprint();
    }
}
