package weir.benchmark.watch;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A generated hierarchy of four levels, a query for each node, and the entities' statements. One statement in a hundred is lost, and
 * each other arrives at a random millisecond of the period after the one that it speaks of.
 */
final class CompletenessWatchScenario {
    static final List<String> LEVELS = List.of("region", "depot", "line", "vehicle");

    /** The entities {@code [from, to)}, which a condition picks. */
    record EntityRange(String condition, int from, int to) {}

    final int entities;
    final int period;
    final int periods;

    /** Whether vehicles go by texts, as the other levels do, or by numbers. */
    final boolean named;

    /** The nodes that each query joins. */
    final List<List<EntityRange>> queries = new ArrayList<>();

    /** For each millisecond, the entities whose statements on the period before arrive. */
    final int[][] arrivals;

    private final int branching;

    CompletenessWatchScenario(int branching, int joins, int period, int periods, boolean named) {
        this.named = named;
        this.branching = branching;
        this.period = period;
        this.periods = periods;
        entities = entitiesUnder(0);
        var random = new SplittableRandom(1);
        var nodes = new ArrayList<EntityRange>(List.of(new EntityRange("card >= 0", 0, entities)));
        for (int depth = 1; depth <= LEVELS.size(); depth++) {
            for (int from = 0; from < entities; from += entitiesUnder(depth)) {
                nodes.add(new EntityRange(
                        (depth < LEVELS.size() || named ? "%s = '%s'" : "%s = %s")
                                .formatted(LEVELS.get(depth - 1), name(depth, from)),
                        from,
                        from + entitiesUnder(depth)));
            }
        }
        for (EntityRange node : nodes) {
            queries.add(Stream.concat(
                            Stream.of(node), random.ints(joins, 0, nodes.size()).mapToObj(nodes::get))
                    .toList());
        }
        arrivals = new int[(periods + 1) * period + 1][0];
        for (int spoken = 0; spoken < periods; spoken++) {
            List<IntStream.Builder> ticks =
                    Stream.generate(IntStream::builder).limit(period).toList();
            for (int entity : shuffled(random)) {
                if (random.nextInt(100) > 0) {
                    ticks.get(random.nextInt(period)).add(entity);
                }
            }
            for (int tick = 0; tick < period; tick++) {
                arrivals[(spoken + 1) * period + tick] = ticks.get(tick).build().toArray();
            }
        }
    }

    private int[] shuffled(SplittableRandom random) {
        var order = new int[entities];
        for (int entity = 0; entity < entities; entity++) {
            int place = random.nextInt(entity + 1);
            order[entity] = order[place];
            order[place] = entity;
        }
        return order;
    }

    private int entitiesUnder(int depth) {
        return (int) Math.round(Math.pow(branching, LEVELS.size() - depth));
    }

    /** That of the node at a depth, from 1, above an entity. */
    String name(int depth, int entity) {
        return (depth < LEVELS.size() || named ? LEVELS.get(depth - 1).substring(0, 1) : "")
                + entity / entitiesUnder(depth);
    }

    String select(List<EntityRange> nodes) {
        String window = " [TUMBLE " + period + " ms] AS s";
        return IntStream.range(1, nodes.size())
                        .mapToObj(side -> " JOIN scans%s%d ON s0.card = s%2$d.card".formatted(window, side))
                        .collect(joining("", "SELECT s0.card FROM scans" + window + 0, " WHERE "))
                + IntStream.range(0, nodes.size())
                        .mapToObj(side -> "s" + side + "." + nodes.get(side).condition)
                        .collect(joining(" AND "));
    }

    /** The notices that are due, worked out from who was heard. */
    WatchNoticeChecksum expected() {
        var notices = new WatchNoticeChecksum();
        for (int spoken = 0; spoken < periods; spoken++) {
            var heardBefore = new int[entities + 1];
            Arrays.stream(arrivals, (spoken + 1) * period, (spoken + 2) * period)
                    .flatMapToInt(IntStream::of)
                    .forEach(entity -> heardBefore[entity + 1] = 1);
            Arrays.parallelPrefix(heardBefore, Integer::sum);
            for (int query = 0; query < queries.size(); query++) {
                double coverage = 1;
                for (EntityRange node : queries.get(query)) {
                    coverage = Math.min(
                            coverage, (double) (heardBefore[node.to] - heardBefore[node.from]) / (node.to - node.from));
                }
                notices.add(query, (long) spoken * period, coverage, true);
                if (coverage == 1) {
                    notices.add(query, (long) spoken * period, coverage, false);
                }
            }
        }
        return notices;
    }
}
