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
record Subrelation(String sql, Source source, BiFunction<List<Tuple>, Long, List<Tuple>> contents) {
    static Subrelation random(Dice dice, int depth) {
        if (depth == 0) {
            Source source = Source.random(dice, 1);
            Window window = Window.continuous(dice);
            return new Subrelation(source.sql() + " " + window.sql(), source, window.contents());
        }
        Subrelation inner = random(dice, dice.from(0, depth - 1));
        Condition where = Condition.random(dice, "");
        return switch (dice.from(0, 7)) {
            case 0 ->
                inner.select(
                        "k, g, v", "WHERE " + where.sql(), rows -> rows.stream().filter(where.test()));
            case 1 ->
                inner.select(
                        "k, g, SUM(v) AS v",
                        "GROUP BY k, g",
                        rows -> Selection.groups(rows, List.of("k", "g")).values().stream()
                                .map(group -> Tuple.of(
                                        0, group.get(0).get("k"), group.get(0).get("g"), Selection.sum(group, "v"))));
            case 2 ->
                inner.select(
                        "'x' AS k, 'p' AS g, COUNT(*) AS v",
                        "",
                        rows -> Stream.of(Tuple.of(0, "x", "p", (long) rows.size())));
            case 3 ->
                inner.select(
                        "DISTINCT k, g, v",
                        "",
                        rows -> rows.stream()
                                .map(row -> new Tuple(0, row.values()))
                                .distinct());
            case 4 ->
                inner.select(
                        "k, g, v",
                        "ORDER BY v, k, g LIMIT 2",
                        rows -> rows.stream()
                                .sorted(Comparator.comparing(
                                        row -> Arrays.asList(row.get("v"), row.get("k"), row.get("g")), Tuple.IN_ORDER))
                                .limit(2));
            case 5 -> inner.besideItsSource();
            case 6 -> inner.select("k, g, v", "", List::stream).shedByNone();
            default -> inner.select("k, g, v", "", List::stream).named();
        };
    }

    private Subrelation select(String columns, String clauses, Function<List<Tuple>, Stream<Tuple>> result) {
        return new Subrelation(
                "(SELECT %s FROM %s AS s %s)".formatted(columns, sql, clauses),
                source,
                (rows, now) -> rows.isEmpty()
                        ? rows
                        : result.apply(contents.apply(rows, now)).toList());
    }

    private Subrelation besideItsSource() {
        return new Subrelation(
                "(SELECT k, g, v FROM %s AS s UNION ALL SELECT k, g, v FROM %s AS s)".formatted(sql, source.sql()),
                source,
                (rows, now) -> Stream.concat(contents.apply(rows, now).stream(), rows.stream())
                        .toList());
    }

    private Subrelation shedByNone() {
        return new Subrelation("(SELECT k, g, v FROM random(%s, drop => 0))".formatted(sql), source, contents);
    }

    private Subrelation named() {
        return new Subrelation("(WITH w AS %s SELECT k, g, v FROM w)".formatted(sql), source, contents);
    }

    /** It alone, or joined with the table or with a continuous window. */
    From from(Dice dice) {
        JoinType join = dice.oneIn(2) ? null : dice.of(JoinType.values());
        boolean withTable = join == null || dice.oneIn(3);
        return new From(
                new Source(sql, source.rows(), source.scans()),
                new Window("", null, null, contents),
                join,
                Condition.joining(dice),
                withTable ? null : Source.random(dice, 1),
                withTable ? null : Window.continuous(dice));
    }
}
