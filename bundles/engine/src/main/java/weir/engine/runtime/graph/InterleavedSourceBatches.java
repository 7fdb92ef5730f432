package weir.engine.runtime.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weir.api.operator.Moments;

/**
 * One piece from each of the sources whose {@link Moments} are read. Their rows are numbered in the order in which they would be read one
 * by one: always from the source whose watermark is furthest behind, and among equals from the first.
 */
final class InterleavedSourceBatches {
    private final List<SourceNode> sources;

    /** For each source, the moment of each row that it gives. */
    private final int[][] moments;

    /** For each source, its watermark after each moment. */
    private final long[][] marks;

    private int size;

    /** It ends before the turn of a source that has no row at hand, or with the last row that one can give. */
    InterleavedSourceBatches(List<SourceNode> sources) {
        this.sources = sources;
        long[][] ahead = sources.stream().map(SourceNode::marksOfNextPiece).toArray(long[][]::new);
        int[] turns = turns(ahead);
        moments = new int[ahead.length][];
        marks = new long[ahead.length][size];
        for (int source = 0; source < ahead.length; source++) {
            var own = new int[ahead[source].length];
            int taken = 0;
            long mark = sources.get(source).watermark();
            for (int moment = 0; moment < size; moment++) {
                if (turns[moment] == source) {
                    mark = ahead[source][taken];
                    own[taken++] = moment;
                }
                marks[source][moment] = mark;
            }
            moments[source] = taken == own.length ? own : Arrays.copyOf(own, taken);
        }
    }

    /** The source of each moment. */
    private int[] turns(long[][] ahead) {
        var turns = new int[Arrays.stream(ahead).mapToInt(rows -> rows.length).sum()];
        var taken = new int[ahead.length];
        long[] reached = sources.stream().mapToLong(SourceNode::turn).toArray();
        while (true) {
            int next = 0;
            for (int source = 1; source < reached.length; source++) {
                next = reached[source] < reached[next] ? source : next;
            }
            if (ahead[next].length == 0) {
                return turns;
            }
            turns[size++] = next;
            reached[next] = sources.get(next).turnAt(ahead[next][taken[next]++]);
            if (taken[next] == ahead[next].length) {
                return turns;
            }
        }
    }

    void run() {
        List<OperatorNode> steps = sources.stream()
                .flatMap(source -> source.downstream().stream())
                .distinct()
                .sorted(Comparator.comparingInt(OperatorNode::depth))
                .toList();
        Set<GraphNode> read = new HashSet<>();
        var replaying = new ArrayList<RowMomentOperatorDriver>();
        for (int index = steps.size() - 1; index >= 0; index--) {
            OperatorNode step = steps.get(index);
            if (step.readsMoments() || read.contains(step)) {
                read.addAll(step.inputs());
                replaying.add(step.replay());
                step.replay().begin(size);
            }
        }
        try {
            for (int source = 0; source < moments.length; source++) {
                sources.get(source).giveInRound(moments[source], marks[source]);
            }
            steps.forEach(OperatorNode::advance);
        } finally {
            replaying.forEach(RowMomentOperatorDriver::end);
            sources.forEach(SourceNode::leaveRound);
        }
        for (int source = 0; source < moments.length; source++) {
            if (moments[source].length > 0) {
                sources.get(source).endPiece();
            }
        }
    }
}
