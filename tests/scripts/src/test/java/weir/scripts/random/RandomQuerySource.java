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
record RandomQuerySource(
        String sql,
        Function<ReferenceInterpreterInput, List<ReferenceInterpreterRow>> rows,
        Function<ReferenceInterpreterInput, List<ReferenceInterpreterRow>> scans) {
    static RandomQuerySource declared(boolean first) {
        Function<ReferenceInterpreterInput, List<ReferenceInterpreterRow>> rows =
                first ? ReferenceInterpreterInput::a : ReferenceInterpreterInput::b;
        return new RandomQuerySource(first ? "a" : "b", rows, rows);
    }

    static RandomQuerySource random(SeededChoices choices, int depth) {
        if (depth == 0 || choices.oneIn(2)) {
            return declared(choices.oneIn(2));
        }
        RandomQuerySource inner = random(choices, depth - 1);
        return switch (choices.from(0, 3)) {
            case 0 -> inner.where(RandomCondition.random(choices, ""));
            case 1 -> inner.lagged(choices.from(1, 2), choices.of("k", "g", null));
            case 2 -> inner.union(random(choices, depth - 1));
            default ->
                inner.summed(choices.oneIn(4) ? RandomWindow.session(choices, "k") : RandomWindow.timed(choices));
        };
    }

    private RandomQuerySource where(RandomCondition condition) {
        return new RandomQuerySource(
                "(SELECT k, g, v FROM %s AS s WHERE %s)".formatted(sql, condition.sql()),
                referenceInput -> rows.apply(referenceInput).stream()
                        .filter(condition.test())
                        .toList(),
                scans);
    }

    private RandomQuerySource lagged(int distance, String partition) {
        String text = "(SELECT k, g, LAG(v, %d) OVER (%s) AS v FROM %s AS s)"
                .formatted(distance, partition == null ? "" : "PARTITION BY " + partition, sql);
        return new RandomQuerySource(
                text,
                referenceInput -> {
                    var seen = new HashMap<Object, List<Object>>();
                    var lagged = new ArrayList<ReferenceInterpreterRow>();
                    for (ReferenceInterpreterRow row : rows.apply(referenceInput)) {
                        List<Object> earlier = seen.computeIfAbsent(row.get(partition), unused -> new ArrayList<>());
                        lagged.add(ReferenceInterpreterRow.of(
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

    private RandomQuerySource union(RandomQuerySource other) {
        return new RandomQuerySource(
                "(SELECT k, g, v FROM %s AS s UNION ALL SELECT k, g, v FROM %s AS s)".formatted(sql, other.sql),
                referenceInput -> ReferenceInterpreterRow.byTime(
                        Stream.concat(rows.apply(referenceInput).stream(), other.rows.apply(referenceInput).stream())),
                referenceInput -> ReferenceInterpreterRow.byTime(Stream.concat(
                        scans.apply(referenceInput).stream(), other.scans.apply(referenceInput).stream())));
    }

    private RandomQuerySource summed(RandomWindow window) {
        return new RandomQuerySource(
                "(SELECT k, g, SUM(v) AS v FROM %s %s AS s GROUP BY k, g)".formatted(sql, window.sql()),
                referenceInput -> window.steps().apply(rows.apply(referenceInput)).stream()
                        .flatMap(step -> RandomSelect.groups(step.rows(), List.of("k", "g")).entrySet().stream()
                                .map(group -> ReferenceInterpreterRow.of(
                                        step.time(),
                                        group.getKey().get(0),
                                        group.getKey().get(1),
                                        RandomSelect.sum(group.getValue(), "v"))))
                        .toList(),
                scans);
    }
}
