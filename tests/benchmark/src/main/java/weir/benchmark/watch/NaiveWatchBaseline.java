package weir.benchmark.watch;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The paper's baseline: every statement has every query worked out anew, from the stretches that its entities have stated. It is
 * otherwise lean. It has no engine around it, holds the stretches in arrays, and stops at a window's first entity that lacks.
 */
final class NaiveWatchBaseline {
    private final CompletenessWatchScenario scenario;

    /** For each query, the first entity and the one past the last of each node, in turn. */
    private final int[][] ranges;

    /** For each entity, the start and the end of each stretch, in turn. */
    private final long[][] stated;

    private final WatchNoticeChecksum notices = new WatchNoticeChecksum();

    NaiveWatchBaseline(CompletenessWatchScenario scenario) {
        this.scenario = scenario;
        ranges = scenario.queries.stream()
                .map(nodes -> nodes.stream()
                        .flatMapToInt(node -> IntStream.of(node.from(), node.to()))
                        .toArray())
                .toArray(int[][]::new);
        stated = new long[scenario.entities][0];
    }

    /** The seconds that it takes for one period's statements. Two windows are open at a time, as they are for Weir. */
    double secondsPerPeriod() {
        long start = System.nanoTime();
        var completeLater = new boolean[ranges.length];
        for (int spoken = 0; spoken < scenario.periods; spoken++) {
            long since = (long) spoken * scenario.period;
            boolean[] complete = completeLater;
            completeLater = new boolean[ranges.length];
            for (int tick = 0; tick < scenario.period; tick++) {
                for (int entity : scenario.arrivals[(spoken + 1) * scenario.period + tick]) {
                    hear(entity, since, since + scenario.period);
                    recomputeAll(since, complete);
                    recomputeAll(since + scenario.period, completeLater);
                }
            }
            for (int query = 0; query < ranges.length; query++) {
                notices.add(query, since, coverage(ranges[query], since), true);
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        notices.mustEqual(scenario.expected(), "the baseline");
        return seconds / scenario.periods;
    }

    private void hear(int entity, long since, long until) {
        int size = stated[entity].length;
        if (size == 0 || stated[entity][size - 1] < since) {
            size += 2;
            stated[entity] = Arrays.copyOf(stated[entity], size);
            stated[entity][size - 2] = since;
        }
        stated[entity][size - 1] = until;
    }

    private void recomputeAll(long windowStart, boolean[] complete) {
        for (int query = 0; query < ranges.length; query++) {
            if (isComplete(ranges[query], windowStart) != complete[query]) {
                complete[query] = !complete[query];
                notices.add(query, windowStart, 1, false);
            }
        }
    }

    private boolean isComplete(int[] nodes, long windowStart) {
        for (int node = 0; node < nodes.length; node += 2) {
            for (int entity = nodes[node]; entity < nodes[node + 1]; entity++) {
                if (!covers(entity, windowStart)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean covers(int entity, long windowStart) {
        long[] edges = stated[entity];
        for (int end = edges.length - 1; end > 0 && edges[end] >= windowStart + scenario.period; end -= 2) {
            if (edges[end - 1] <= windowStart) {
                return true;
            }
        }
        return false;
    }

    private double coverage(int[] nodes, long windowStart) {
        double least = 1;
        for (int node = 0; node < nodes.length; node += 2) {
            long count = IntStream.range(nodes[node], nodes[node + 1])
                    .filter(entity -> covers(entity, windowStart))
                    .count();
            least = Math.min(least, (double) count / (nodes[node + 1] - nodes[node]));
        }
        return least;
    }
}
