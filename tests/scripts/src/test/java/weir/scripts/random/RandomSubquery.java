package weir.scripts.random;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.syntax.JoinType;

/**
 * A subquery over a continuous window, with the columns k, g and v.
 *
 * @param contents given the rows of its source up to an instant, those that stand at it
 */
record RandomSubquery(
        String sql,
        RandomQuerySource source,
        BiFunction<List<ReferenceInterpreterRow>, Long, List<ReferenceInterpreterRow>> contents) {
    static RandomSubquery random(SeededChoices choices, int depth) {
        if (depth == 0) {
            RandomQuerySource source = RandomQuerySource.random(choices, 1);
            RandomWindow window = RandomWindow.continuous(choices);
            return new RandomSubquery(source.sql() + " " + window.sql(), source, window.contents());
        }
        RandomSubquery inner = random(choices, choices.from(0, depth - 1));
        RandomCondition where = RandomCondition.random(choices, "");
        return switch (choices.from(0, 7)) {
            case 0 ->
                inner.select(
                        "k, g, v", "WHERE " + where.sql(), rows -> rows.stream().filter(where.test()));
            case 1 ->
                inner.select(
                        "k, g, SUM(v) AS v",
                        "GROUP BY k, g",
                        rows -> RandomSelect.groups(rows, List.of("k", "g")).values().stream()
                                .map(group -> ReferenceInterpreterRow.of(
                                        0,
                                        group.get(0).get("k"),
                                        group.get(0).get("g"),
                                        RandomSelect.sum(group, "v"))));
            case 2 ->
                inner.select(
                        "'x' AS k, 'p' AS g, COUNT(*) AS v",
                        "",
                        rows -> Stream.of(ReferenceInterpreterRow.of(0, "x", "p", (long) rows.size())));
            case 3 ->
                inner.select(
                        "DISTINCT k, g, v",
                        "",
                        rows -> rows.stream()
                                .map(row -> new ReferenceInterpreterRow(0, row.values()))
                                .distinct());
            case 4 ->
                inner.select(
                        "k, g, v",
                        "ORDER BY v, k, g LIMIT 2",
                        rows -> rows.stream()
                                .sorted(Comparator.comparing(
                                        row -> Arrays.asList(row.get("v"), row.get("k"), row.get("g")),
                                        ReferenceInterpreterRow.IN_ORDER))
                                .limit(2));
            case 5 -> inner.besideItsSource();
            case 6 -> inner.select("k, g, v", "", List::stream).shedByNone();
            default -> inner.select("k, g, v", "", List::stream).named();
        };
    }

    private RandomSubquery select(
            String columns,
            String clauses,
            Function<List<ReferenceInterpreterRow>, Stream<ReferenceInterpreterRow>> result) {
        return new RandomSubquery(
                "(SELECT %s FROM %s AS s %s)".formatted(columns, sql, clauses),
                source,
                (rows, now) -> rows.isEmpty()
                        ? rows
                        : result.apply(contents.apply(rows, now)).toList());
    }

    private RandomSubquery besideItsSource() {
        return new RandomSubquery(
                "(SELECT k, g, v FROM %s AS s UNION ALL SELECT k, g, v FROM %s AS s)".formatted(sql, source.sql()),
                source,
                (rows, now) -> Stream.concat(contents.apply(rows, now).stream(), rows.stream())
                        .toList());
    }

    private RandomSubquery shedByNone() {
        return new RandomSubquery("(SELECT k, g, v FROM random(%s, drop => 0))".formatted(sql), source, contents);
    }

    private RandomSubquery named() {
        return new RandomSubquery("(WITH w AS %s SELECT k, g, v FROM w)".formatted(sql), source, contents);
    }

    /** It alone, or joined with the table or with a continuous window. */
    RandomFromClause from(SeededChoices choices) {
        JoinType join = choices.oneIn(2) ? null : choices.of(JoinType.values());
        boolean withTable = join == null || choices.oneIn(3);
        return new RandomFromClause(
                new RandomQuerySource(sql, source.rows(), source.scans()),
                new RandomWindow("", null, null, contents),
                join,
                RandomCondition.joining(choices),
                withTable ? null : RandomQuerySource.random(choices, 1),
                withTable ? null : RandomWindow.continuous(choices));
    }
}
