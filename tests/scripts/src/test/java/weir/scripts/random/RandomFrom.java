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
record RandomFrom(RandomSource left, RandomWindow window, JoinType join, RandomCondition on, RandomSource right, RandomWindow rightWindow) {
    static RandomFrom random(SeededChoices dice) {
        RandomSource left = RandomSource.random(dice, 2);
        RandomWindow window = dice.oneIn(8) ? null : RandomWindow.random(dice);
        JoinType join = dice.oneIn(2) ? null : dice.of(JoinType.values());
        boolean withTable = join == null || window == null || dice.oneIn(3);
        RandomWindow other = withTable ? null : window.isTimed() && !dice.oneIn(4) ? window : RandomWindow.continuous(dice);
        return new RandomFrom(left, window, join, RandomCondition.joining(dice), withTable ? null : RandomSource.random(dice, 1), other);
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

    List<ReferenceRow> joined(List<ReferenceRow> lefts, List<ReferenceRow> rights) {
        List<ReferenceRow> mine = lefts.stream().map(row -> row.as("l")).toList();
        if (join == null) {
            return mine;
        }
        List<ReferenceRow> theirs = rights.stream().map(row -> row.as("r")).toList();
        var rows = new ArrayList<ReferenceRow>();
        for (ReferenceRow row : mine) {
            List<ReferenceRow> pairs = theirs.stream().map(row::and).filter(on.test()).toList();
            rows.addAll(pairs.isEmpty() && join.keepsLeft() ? List.of(row) : pairs);
        }
        theirs.stream()
                .filter(row -> join.keepsRight() && mine.stream().map(row::and).noneMatch(on.test()))
                .forEach(rows::add);
        return rows;
    }

    /** The steps in which either side has rows, each with its joined rows. */
    List<RandomWindow.Step> steps(ReferenceInput world) {
        List<RandomWindow.Step> mine = window.steps().apply(left.rows().apply(world));
        if (right == null) {
            return mine.stream()
                    .map(step -> with(step, joined(step.rows(), world.t())))
                    .toList();
        }
        List<RandomWindow.Step> theirs = window.steps().apply(right.rows().apply(world));
        var byTime = new TreeMap<Long, RandomWindow.Step>();
        Stream.concat(mine.stream(), theirs.stream())
                .forEach(step -> byTime.put(
                        step.time(), with(step, joined(rowsAt(mine, step.time()), rowsAt(theirs, step.time())))));
        return List.copyOf(byTime.values());
    }

    private static List<ReferenceRow> rowsAt(List<RandomWindow.Step> steps, long time) {
        return steps.stream()
                .filter(step -> step.time() == time)
                .flatMap(step -> step.rows().stream())
                .toList();
    }

    private static RandomWindow.Step with(RandomWindow.Step step, List<ReferenceRow> rows) {
        return new RandomWindow.Step(step.time(), step.start(), step.end(), step.partition(), rows);
    }

    /** The times at which rows come in: for a stepped window among continuous ones, those of its steps. */
    NavigableSet<Long> arrivals(ReferenceInput world) {
        var times = new TreeSet<Long>();
        List<ReferenceRow> lefts = left.rows().apply(world);
        if (isContinuous() && !window.isContinuous()) {
            window.steps().apply(lefts).forEach(step -> times.add(step.time()));
        } else {
            lefts.forEach(row -> times.add(row.time()));
        }
        if (right != null) {
            right.rows().apply(world).forEach(row -> times.add(row.time()));
        }
        return times;
    }

    /** The last time there is. */
    long horizon(ReferenceInput world) {
        Stream<ReferenceRow> scanned = Stream.concat(
                left.scans().apply(world).stream(),
                right == null ? Stream.empty() : right.scans().apply(world).stream());
        return Stream.concat(scanned.map(ReferenceRow::time), arrivals(world).stream())
                .max(Long::compare)
                .orElse(Long.MIN_VALUE);
    }
}
