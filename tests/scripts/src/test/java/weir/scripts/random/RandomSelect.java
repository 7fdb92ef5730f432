package weir.scripts.random;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All of a select but its FROM, and what it makes of a bag of rows.
 *
 * @param keys null where it is no aggregate
 * @param limit 0 for none
 */
record RandomSelect(
        RandomCondition where,
        List<String> keys,
        List<SelectedColumn> outputs,
        boolean having,
        boolean distinct,
        int limit) {
    /** A result column: its value for a group, or for one row. */
    record SelectedColumn(String sql, Function<List<ReferenceInterpreterRow>, Object> value) {}

    /** @param inOrder whether the rows' order of time is defined, so that FIRST and LAST are */
    static RandomSelect random(SeededChoices choices, boolean joined, boolean inOrder) {
        Supplier<String> side = () -> joined ? choices.of("l.", "r.") : "l.";
        RandomCondition where = choices.oneIn(2) ? RandomCondition.NONE : RandomCondition.random(choices, side.get());
        List<String> keys =
                choices.oneIn(4) ? null : choices.of(List.of(), List.of(side.get() + "k"), List.of(side.get() + "g"));
        var outputs = new ArrayList<SelectedColumn>();
        for (String column : keys == null ? List.of(side.get() + "k", side.get() + "v") : keys) {
            outputs.add(new SelectedColumn(column, rows -> rows.get(0).get(column)));
        }
        for (int measures = keys == null ? 0 : choices.from(1, 2); measures > 0; measures--) {
            outputs.add(measure(choices, side.get(), inOrder));
        }
        return new RandomSelect(
                where,
                keys,
                outputs,
                keys != null && choices.oneIn(5),
                choices.oneIn(8),
                choices.oneIn(5) ? choices.from(1, 2) : 0);
    }

    private static SelectedColumn measure(SeededChoices choices, String side, boolean inOrder) {
        String v = side + "v";
        Function<List<ReferenceInterpreterRow>, Stream<Long>> known =
                rows -> rows.stream().map(row -> row.number(v)).filter(Objects::nonNull);
        RandomCondition filter = RandomCondition.random(choices, side);
        return switch (choices.from(0, inOrder ? 8 : 6)) {
            case 0 -> new SelectedColumn("COUNT(*)", rows -> (long) rows.size());
            case 1 ->
                new SelectedColumn("COUNT(" + v + ")", rows -> known.apply(rows).count());
            case 2 -> new SelectedColumn("SUM(" + v + ")", rows -> sum(rows, v));
            case 3 ->
                new SelectedColumn(
                        "MIN(" + v + ")",
                        rows -> known.apply(rows).min(Long::compare).orElse(null));
            case 4 ->
                new SelectedColumn(
                        "MAX(" + v + ")",
                        rows -> known.apply(rows).max(Long::compare).orElse(null));
            case 5 ->
                new SelectedColumn(
                        "COUNT(DISTINCT " + v + ")",
                        rows -> known.apply(rows).distinct().count());
            case 6 ->
                new SelectedColumn(
                        "SUM(%s) FILTER (WHERE %s)".formatted(v, filter.sql()),
                        rows -> sum(rows.stream().filter(filter.test()).toList(), v));
            case 7 ->
                new SelectedColumn(
                        "FIRST(" + v + ")",
                        rows -> known.apply(rows).findFirst().orElse(null));
            default ->
                new SelectedColumn(
                        "LAST(" + v + ")",
                        rows -> known.apply(rows)
                                .reduce((earlier, later) -> later)
                                .orElse(null));
        };
    }

    static Long sum(List<ReferenceInterpreterRow> rows, String column) {
        return rows.stream()
                .map(row -> row.number(column))
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
    }

    static Map<List<Object>, List<ReferenceInterpreterRow>> groups(
            List<ReferenceInterpreterRow> rows, List<String> keys) {
        var groups = new TreeMap<List<Object>, List<ReferenceInterpreterRow>>(ReferenceInterpreterRow.IN_ORDER);
        rows.forEach(row -> groups.computeIfAbsent(keys.stream().map(row::get).toList(), unused -> new ArrayList<>())
                .add(row));
        return groups;
    }

    RandomSelect filteredBy(RandomCondition other) {
        return new RandomSelect(other, keys, outputs, having, distinct, 0);
    }

    List<String> names() {
        return IntStream.range(0, outputs.size()).mapToObj(index -> "c" + index).toList();
    }

    /** @param more further columns, each after a comma */
    String sql(String yield, String from, String more) {
        return "SELECT " + yield + (distinct ? " DISTINCT " : " ")
                + IntStream.range(0, outputs.size())
                        .mapToObj(index -> outputs.get(index).sql + " AS c" + index)
                        .collect(joining(", "))
                + more + " FROM " + from
                + (where.equals(RandomCondition.NONE) ? "" : " WHERE " + where.sql())
                + (keys == null || keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys))
                + (having ? " HAVING COUNT(*) < 3" : "")
                + (limit == 0 ? "" : " ORDER BY " + String.join(", ", names()) + " LIMIT " + limit);
    }

    /** @param alwaysRow whether an aggregate without keys has its row even if no row reaches it */
    List<List<Object>> of(List<ReferenceInterpreterRow> all, boolean alwaysRow) {
        List<ReferenceInterpreterRow> rows = all.stream().filter(where.test()).toList();
        Stream<List<ReferenceInterpreterRow>> groups = keys == null
                ? rows.stream().map(List::of)
                : keys.isEmpty() && alwaysRow ? Stream.of(rows) : groups(rows, keys).values().stream();
        Stream<List<Object>> results = groups.filter(group -> !having || group.size() < 3)
                .map(group -> outputs.stream()
                        .map(output -> output.value.apply(group))
                        .toList());
        results = distinct ? results.distinct() : results;
        return (limit == 0
                        ? results
                        : results.sorted(ReferenceInterpreterRow.IN_ORDER).limit(limit))
                .toList();
    }
}
