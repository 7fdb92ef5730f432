package weir.scripts.random;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import weir.kit.Outcome;

/**
 * A random query, and the reference interpreter's reading of it. That works out each window and each instant afresh from all
 * the rows, and shares no code with the engine.
 *
 * @param yield ISTREAM, DSTREAM, RSTREAM or nothing
 * @param operator a set operation with the same select under another condition, or null
 */
record RandomQuery(
        RandomFromClause from,
        RandomSelect select,
        String yield,
        String operator,
        RandomSelect other,
        boolean emitsChanges) {
    static RandomQuery random(SeededChoices choices) {
        return over(RandomFromClause.random(choices), choices);
    }

    /** One that reads a subquery over a continuous window. RSTREAM is left out, since its instants are the inner window's. */
    static RandomQuery overARelation(SeededChoices choices) {
        return Stream.generate(() -> over(RandomSubquery.random(choices, 2).from(choices), choices))
                .filter(query -> !query.yield.equals("RSTREAM"))
                .findFirst()
                .orElseThrow();
    }

    /** One that puts a window on a join of the two streams which bounds their times. */
    static RandomQuery overAnIntervalJoin(SeededChoices choices) {
        RandomWindow window = choices.of(
                RandomWindow.timed(choices),
                RandomWindow.timed(choices),
                new RandomWindow(
                        "[NOW]",
                        null,
                        null,
                        (rows, now) ->
                                rows.stream().filter(row -> row.time() == now).toList()));
        var from = new RandomFromClause(RandomIntervalJoin.random(choices).source(), window, null, null, null, null);
        // The reference does not know the order of a join's rows within an instant.
        return Stream.generate(() -> over(from, choices))
                .filter(query ->
                        !query.sql("").contains("FIRST(") && !query.sql("").contains("LAST("))
                .findFirst()
                .orElseThrow();
    }

    private static RandomQuery over(RandomFromClause from, SeededChoices choices) {
        boolean inOrder = from.join() == null
                && (!from.isContinuous() || from.left().sql().length() == 1);
        RandomSelect select = RandomSelect.random(choices, from.join() != null, inOrder);
        String yield = from.window() == null ? "" : choices.of("", "", "ISTREAM", "DSTREAM", "RSTREAM");
        String operator = yield.isEmpty() && select.limit() == 0 && choices.oneIn(4)
                ? choices.of("UNION", "UNION ALL", "INTERSECT", "EXCEPT")
                : null;
        return new RandomQuery(
                from,
                select,
                yield,
                operator,
                select.filteredBy(RandomCondition.random(choices, "l.")),
                from.isTimed() && yield.isEmpty() && choices.oneIn(3));
    }

    static RandomQuery thatCanBeLabelled(SeededChoices choices) {
        return Stream.generate(() -> random(choices))
                .filter(each -> each.isTimed() || each.select().keys() != null)
                .findFirst()
                .orElseThrow();
    }

    /** @param more further columns, each after a comma */
    String sql(String more) {
        String columns = (showsBounds() ? ", window_start, window_end" : "") + more;
        return select.sql(yield, from.sql(), columns)
                + (operator == null ? "" : " " + operator + " " + other.sql(yield, from.sql(), columns))
                + (emitsChanges ? " EMIT CHANGES" : "");
    }

    private boolean showsBounds() {
        return from.window() != null && !from.isContinuous() && !yield.equals("ISTREAM") && !yield.equals("DSTREAM");
    }

    /** Whether the event times of its results are compared. */
    boolean isTimed() {
        return from.window() != null;
    }

    /** The result's rows, each with its event time first. */
    List<List<Object>> expected(ReferenceInterpreterInput referenceInput) {
        if (from.window() == null) {
            return timed(0, result(from.joined(from.left().rows().apply(referenceInput), referenceInput.t()), true));
        }
        return from.isContinuous() ? byInstant(referenceInput) : byStep(referenceInput);
    }

    private List<List<Object>> result(List<ReferenceInterpreterRow> rows, boolean alwaysRow) {
        List<List<Object>> first = select.of(rows, alwaysRow);
        if (operator == null) {
            return first;
        }
        List<List<Object>> second = other.of(rows, alwaysRow);
        return switch (operator) {
            case "UNION ALL" -> Stream.concat(first.stream(), second.stream()).toList();
            case "UNION" ->
                Stream.concat(first.stream(), second.stream()).distinct().toList();
            default ->
                first.stream()
                        .distinct()
                        .filter(row -> second.contains(row) == operator.equals("INTERSECT"))
                        .toList();
        };
    }

    private List<List<Object>> byStep(ReferenceInterpreterInput referenceInput) {
        var steps = new ArrayList<>(from.steps(referenceInput));
        if (from.isTimed()) {
            long horizon = from.horizon(referenceInput);
            Set<Long> filled =
                    steps.stream().map(RandomWindow.WindowContents::time).collect(toSet());
            from.window().edges().stream()
                    .filter(span -> span.start() <= horizon && !filled.contains(span.end() - 1))
                    .forEach(span -> steps.add(new RandomWindow.WindowContents(span.end() - 1, 0, 0, null, List.of())));
            steps.sort(Comparator.comparingLong(RandomWindow.WindowContents::time));
        }
        var rows = new ArrayList<List<Object>>();
        var previous = new HashMap<Object, List<List<Object>>>();
        for (RandomWindow.WindowContents step : steps) {
            List<List<Object>> now = result(step.rows(), false);
            List<List<Object>> before = Objects.requireNonNullElse(previous.put(step.partition(), now), List.of());
            rows.addAll(timed(
                    step.time(),
                    showsBounds()
                            ? now.stream()
                                    .map(row -> Stream.concat(row.stream(), Stream.of(step.start(), step.end()))
                                            .toList())
                                    .toList()
                            : changes(before, now)));
        }
        return rows;
    }

    private List<List<Object>> byInstant(ReferenceInterpreterInput referenceInput) {
        NavigableSet<Long> arrivals = from.arrivals(referenceInput);
        List<ReferenceInterpreterRow> lefts = from.left().rows().apply(referenceInput);
        List<ReferenceInterpreterRow> rights =
                from.right() == null ? referenceInput.t() : from.right().rows().apply(referenceInput);
        var rows = new ArrayList<List<Object>>();
        List<List<Object>> before = List.of();
        List<Object> heldBefore = List.of();
        long horizon = from.horizon(referenceInput);
        for (long now = arrivals.isEmpty() ? Long.MAX_VALUE : arrivals.first(); now <= horizon; now++) {
            List<ReferenceInterpreterRow> left = from.window().at(lefts, now);
            List<ReferenceInterpreterRow> right =
                    from.right() == null ? rights : from.rightWindow().at(rights, now);
            List<Object> held = List.of(left.size(), right.size());
            List<List<Object>> result = result(from.joined(left, right), true);
            if (!yield.equals("RSTREAM") || arrivals.contains(now) || !held.equals(heldBefore)) {
                rows.addAll(timed(now, changes(before, result)));
            }
            before = result;
            heldBefore = held;
        }
        return rows;
    }

    private List<List<Object>> changes(List<List<Object>> before, List<List<Object>> now) {
        var rest = new ArrayList<>(yield.equals("DSTREAM") ? before : now);
        (yield.equals("DSTREAM") ? now : yield.equals("RSTREAM") ? List.<List<Object>>of() : before)
                .forEach(rest::remove);
        return rest;
    }

    private static List<List<Object>> timed(long time, List<List<Object>> rows) {
        return rows.stream()
                .map(row ->
                        Stream.concat(Stream.of((Object) time), row.stream()).toList())
                .toList();
    }

    /** The engine's rows in the same form, with any retractions netted out. */
    List<List<Object>> actual(Outcome outcome) {
        var rows = new ArrayList<List<Object>>();
        for (int index = 0; index < outcome.rows().size(); index++) {
            var row = new ArrayList<Object>(outcome.rows().get(index));
            boolean retraction = emitsChanges && row.remove(0).equals("retract");
            row.add(0, isTimed() ? outcome.times().get(index) : Long.valueOf(0));
            assertThat(retraction ? rows.remove(row) : rows.add(row))
                    .as("a retraction of a row that stands")
                    .isTrue();
        }
        return rows;
    }
}
