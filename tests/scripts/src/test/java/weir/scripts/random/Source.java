package weir.scripts.random;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A stream with the columns k, g and v: its text in CQL, and what that means.
 *
 * @param scans the rows of the declared streams that it reads
 */
record Source(String sql, Function<World, List<Tuple>> rows, Function<World, List<Tuple>> scans) {
    static Source declared(boolean first) {
        Function<World, List<Tuple>> rows = first ? World::a : World::b;
        return new Source(first ? "a" : "b", rows, rows);
    }

    static Source random(Dice dice, int depth) {
        if (depth == 0 || dice.oneIn(2)) {
            return declared(dice.oneIn(2));
        }
        Source inner = random(dice, depth - 1);
        return switch (dice.from(0, 3)) {
            case 0 -> inner.where(Condition.random(dice, ""));
            case 1 -> inner.lagged(dice.from(1, 2), dice.of("k", "g", null));
            case 2 -> inner.union(random(dice, depth - 1));
            default -> inner.summed(dice.oneIn(4) ? Window.session(dice, "k") : Window.timed(dice));
        };
    }

    private Source where(Condition condition) {
        return new Source(
                "(SELECT k, g, v FROM %s AS s WHERE %s)".formatted(sql, condition.sql()),
                world -> rows.apply(world).stream().filter(condition.test()).toList(),
                scans);
    }

    private Source lagged(int distance, String partition) {
        String text = "(SELECT k, g, LAG(v, %d) OVER (%s) AS v FROM %s AS s)"
                .formatted(distance, partition == null ? "" : "PARTITION BY " + partition, sql);
        return new Source(
                text,
                world -> {
                    var seen = new HashMap<Object, List<Object>>();
                    var lagged = new ArrayList<Tuple>();
                    for (Tuple row : rows.apply(world)) {
                        List<Object> earlier = seen.computeIfAbsent(row.get(partition), unused -> new ArrayList<>());
                        lagged.add(Tuple.of(
                                row.time(),
                                row.get("k"),
                                row.get("g"),
                                earlier.size() < distance ? null : earlier.get(earlier.size() - distance)));
                        earlier.add(row.get("v"));
                    }
                    return lagged;
                },
                scans);
    }

    private Source union(Source other) {
        return new Source(
                "(SELECT k, g, v FROM %s AS s UNION ALL SELECT k, g, v FROM %s AS s)".formatted(sql, other.sql),
                world -> Tuple.byTime(Stream.concat(rows.apply(world).stream(), other.rows.apply(world).stream())),
                world -> Tuple.byTime(Stream.concat(scans.apply(world).stream(), other.scans.apply(world).stream())));
    }

    private Source summed(Window window) {
        return new Source(
                "(SELECT k, g, SUM(v) AS v FROM %s %s AS s GROUP BY k, g)".formatted(sql, window.sql()),
                world -> window.steps().apply(rows.apply(world)).stream()
                        .flatMap(step -> Selection.groups(step.rows(), List.of("k", "g")).entrySet().stream()
                                .map(group -> Tuple.of(
                                        step.time(),
                                        group.getKey().get(0),
                                        group.getKey().get(1),
                                        Selection.sum(group.getValue(), "v"))))
                        .toList(),
                scans);
    }
}
