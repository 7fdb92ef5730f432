package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import weir.api.syntax.JoinType;

/**
 * A FROM clause: a source through a window, perhaps joined with the table or with another.
 *
 * @param window null for none
 * @param join null for none
 * @param right null for the table
 */
record RandomFromClause(
        RandomQuerySource left,
        RandomWindow window,
        JoinType join,
        RandomCondition on,
        RandomQuerySource right,
        RandomWindow rightWindow) {
    static RandomFromClause random(SeededChoices choices) {
        RandomQuerySource left = RandomQuerySource.random(choices, 2);
        RandomWindow window = choices.oneIn(8) ? null : RandomWindow.random(choices);
        JoinType join = choices.oneIn(2) ? null : choices.of(JoinType.values());
        boolean withTable = join == null || window == null || choices.oneIn(3);
        RandomWindow other =
                withTable ? null : window.isTimed() && !choices.oneIn(4) ? window : RandomWindow.continuous(choices);
        return new RandomFromClause(
                left,
                window,
                join,
                RandomCondition.joining(choices),
                withTable ? null : RandomQuerySource.random(choices, 1),
                other);
    }

    String sql() {
        String first = left.sql() + (window == null ? "" : " " + window.sql()) + " AS l";
        return join == null
                ? first
                : "%s %s JOIN %s AS r ON %s"
                        .formatted(first, join, right == null ? "t" : right.sql() + " " + rightWindow.sql(), on.sql());
    }

    boolean isContinuous() {
        return window != null && (window.isContinuous() || (rightWindow != null && rightWindow.isContinuous()));
    }

    boolean isTimed() {
        return window != null && window.isTimed() && !isContinuous();
    }

    List<ReferenceInterpreterRow> joined(List<ReferenceInterpreterRow> lefts, List<ReferenceInterpreterRow> rights) {
        List<ReferenceInterpreterRow> mine =
                lefts.stream().map(row -> row.as("l")).toList();
        if (join == null) {
            return mine;
        }
        List<ReferenceInterpreterRow> theirs =
                rights.stream().map(row -> row.as("r")).toList();
        var rows = new ArrayList<ReferenceInterpreterRow>();
        for (ReferenceInterpreterRow row : mine) {
            List<ReferenceInterpreterRow> pairs =
                    theirs.stream().map(row::and).filter(on.test()).toList();
            rows.addAll(pairs.isEmpty() && join.keepsLeft() ? List.of(row) : pairs);
        }
        theirs.stream()
                .filter(row -> join.keepsRight() && mine.stream().map(row::and).noneMatch(on.test()))
                .forEach(rows::add);
        return rows;
    }

    /** The steps in which either side has rows, each with its joined rows. */
    List<RandomWindow.WindowContents> steps(ReferenceInterpreterInput referenceInput) {
        List<RandomWindow.WindowContents> mine =
                window.steps().apply(left.rows().apply(referenceInput));
        if (right == null) {
            return mine.stream()
                    .map(step -> with(step, joined(step.rows(), referenceInput.t())))
                    .toList();
        }
        List<RandomWindow.WindowContents> theirs =
                window.steps().apply(right.rows().apply(referenceInput));
        var byTime = new TreeMap<Long, RandomWindow.WindowContents>();
        Stream.concat(mine.stream(), theirs.stream())
                .forEach(step -> byTime.put(
                        step.time(), with(step, joined(rowsAt(mine, step.time()), rowsAt(theirs, step.time())))));
        return List.copyOf(byTime.values());
    }

    private static List<ReferenceInterpreterRow> rowsAt(List<RandomWindow.WindowContents> steps, long time) {
        return steps.stream()
                .filter(step -> step.time() == time)
                .flatMap(step -> step.rows().stream())
                .toList();
    }

    private static RandomWindow.WindowContents with(
            RandomWindow.WindowContents step, List<ReferenceInterpreterRow> rows) {
        return new RandomWindow.WindowContents(step.time(), step.start(), step.end(), step.partition(), rows);
    }

    /** The times at which rows come in: for a stepped window among continuous ones, those of its steps. */
    NavigableSet<Long> arrivals(ReferenceInterpreterInput referenceInput) {
        var times = new TreeSet<Long>();
        List<ReferenceInterpreterRow> lefts = left.rows().apply(referenceInput);
        if (isContinuous() && !window.isContinuous()) {
            window.steps().apply(lefts).forEach(step -> times.add(step.time()));
        } else {
            lefts.forEach(row -> times.add(row.time()));
        }
        if (right != null) {
            right.rows().apply(referenceInput).forEach(row -> times.add(row.time()));
        }
        return times;
    }

    /** The last time there is. */
    long horizon(ReferenceInterpreterInput referenceInput) {
        Stream<ReferenceInterpreterRow> scanned = Stream.concat(
                left.scans().apply(referenceInput).stream(),
                right == null ? Stream.empty() : right.scans().apply(referenceInput).stream());
        return Stream.concat(scanned.map(ReferenceInterpreterRow::time), arrivals(referenceInput).stream())
                .max(Long::compare)
                .orElse(Long.MIN_VALUE);
    }
}
