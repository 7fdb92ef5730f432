package weir.engine.runtime.view;

import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.engine.planner.view.ViewLayout;
import weir.engine.runtime.state.KeyedStateReader;

/** The ranges of a view's index outside which no row meets some conditions. */
final class ViewLookup {
    /** Beyond so many combinations of keys, the further columns are left to the filter. */
    private static final int MOST_RANGES = 10_000;

    private final ViewLayout layout;
    private final List<Integer> leading;
    private final List<Expression> conditions;
    private List<List<Column>> prefixes = List.of(List.of());
    private int keysGiven;
    private long earliest;
    private long latest = Long.MAX_VALUE;

    /**
     * @param leading the columns of the group that come before the time in the index
     * @param conditions as {@link ViewScan} has them
     * @param keptFrom the least time of a row that is kept
     * @param longestWindow the most by which a row's second time lies after its first
     */
    ViewLookup(
            ViewLayout layout, List<Integer> leading, List<Expression> conditions, long keptFrom, long longestWindow) {
        this.layout = layout;
        this.leading = leading;
        this.conditions = conditions;
        earliest = keptFrom;
        while (keysGiven < leading.size() && narrowByKey(leading.get(keysGiven))) {
            keysGiven++;
        }
        List<Integer> times = layout.key().times();
        for (int index = 0; index < times.size(); index++) {
            narrowByTime(times.get(index), index == 0 ? 0 : longestWindow);
        }
    }

    List<Integer> leading() {
        return leading;
    }

    /** Higher for an index that is likely to give fewer rows. A GROUP BY mostly goes from coarse to fine, so a later column counts for more. */
    int selectivity() {
        if (keysGiven == 0) {
            return leading.isEmpty() ? 0 : -1;
        }
        return 2 * (1 + layout.key().group().indexOf(leading.get(keysGiven - 1))) + (keysGiven > 1 ? 1 : 0);
    }

    List<KeyedStateReader.Range> ranges() {
        boolean timeIsNext = !layout.key().times().isEmpty() && keysGiven == leading.size();
        return prefixes.stream()
                .map(prefix -> new KeyedStateReader.Range(
                        timeIsNext ? plus(prefix, layout.timeType(), earliest) : prefix,
                        timeIsNext && latest != Long.MAX_VALUE ? plus(prefix, layout.timeType(), latest) : prefix))
                .toList();
    }

    private boolean narrowByKey(int column) {
        Expression.Call equality = comparisonsOf(column)
                .filter(call -> call.function().equals("=") || call.function().equals("in"))
                .min(Comparator.comparingInt(call -> call.arguments().size()))
                .orElse(null);
        if (equality == null
                || (keysGiven > 0
                        && (long) prefixes.size() * equality.arguments().size() > MOST_RANGES)) {
            return false;
        }
        Type type = layout.columns().types().get(column);
        prefixes = prefixes.stream()
                .flatMap(prefix -> constantsOf(equality).map(value -> plus(prefix, type, value)))
                .toList();
        return true;
    }

    /** @param lead the most by which the column lies after the first time */
    private void narrowByTime(int column, long lead) {
        for (Expression.Call call : comparisonsOf(column).toList()) {
            LongSummaryStatistics times =
                    constantsOf(call).mapToLong(Long.class::cast).summaryStatistics();
            if (!call.function().startsWith("<") && times.getMin() > Long.MIN_VALUE + lead) {
                earliest = Math.max(earliest, times.getMin() - lead);
            }
            if (!call.function().startsWith(">")) {
                latest = Math.min(latest, times.getMax());
            }
        }
    }

    private Stream<Expression.Call> comparisonsOf(int column) {
        Expression reference = Expression.Reference.to(layout.columns().fields().get(column));
        return conditions.stream()
                .map(Expression.Call.class::cast)
                .filter(call -> call.arguments().get(0).equals(reference));
    }

    private static Stream<Object> constantsOf(Expression.Call comparison) {
        return comparison.arguments().stream()
                .skip(1)
                .flatMap(constant -> Stream.ofNullable(((Expression.Literal) constant).value()));
    }

    private static List<Column> plus(List<Column> prefix, Type type, Object value) {
        return Stream.concat(prefix.stream(), Stream.of(Column.repeat(type, value, 1)))
                .toList();
    }
}
