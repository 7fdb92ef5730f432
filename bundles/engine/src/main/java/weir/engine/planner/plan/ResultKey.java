package weir.engine.planner.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Frame;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.time.TimeAmount;

/**
 * What the rows of a query under EMIT CHANGES are about: their group, and their window or time. Columns are counted from 0, without the op.
 *
 * @param group the columns that hold keys of a GROUP BY or of a stream's PRIMARY KEY, in the order of those
 * @param times that of the event time, or those of the window's bounds that are selected, the start first
 * @param windowLength how far a row reaches beyond its time, where that is a window's start and the end is not selected
 * @param unique whether no two standing rows agree in all those columns
 */
public record ResultKey(List<Integer> group, List<Integer> times, long windowLength, boolean unique) {
    private static final ResultKey NONE = new ResultKey(List.of(), List.of(), 0, false);

    /** Either bound of these windows tells the other. */
    private static final Set<String> OF_FIXED_LENGTH = Set.of("tumble", "hop");

    /** @param changes a plan whose first column is the op */
    public static ResultKey of(Plan changes, PlanPropertyLookup lookup) {
        List<String> names = changes.schema().names();
        var columns = new TreeMap<Integer, String>();
        IntStream.range(1, names.size()).forEach(place -> columns.put(place - 1, names.get(place)));
        return of(changes, columns, lookup);
    }

    /** @param columns for each column of the result that is a copy of one of the step's, the name of that */
    private static ResultKey of(Plan step, Map<Integer, String> columns, PlanPropertyLookup lookup) {
        PlanProperties properties = lookup.properties(step);
        Lineage lineage = Lineage.of(properties);
        if (lineage instanceof Scan scan) {
            return ofScan(scan, columns);
        }
        if (step.inputs().isEmpty()) {
            return NONE;
        }
        var copied = new TreeMap<Integer, String>();
        columns.forEach((place, name) -> properties.copyOf(0, name).ifPresent(source -> copied.put(place, source)));
        ResultKey below = of(step.input(), copied, lookup);
        if (lineage instanceof Aggregate aggregate) {
            return ofAggregate(aggregate, columns, below);
        }
        if (lineage instanceof WindowStep window && window.shape() != WindowStep.Shape.CONTINUOUS) {
            return below.inWindows(window.bounds(), window.window(), columns);
        }
        boolean repeatsNoRow = lineage.isPerRow()
                || lineage instanceof Rank
                || lineage instanceof Frame
                || (lineage instanceof RelationChanges changes && changes.give() == RelationChanges.Give.OP);
        return new ResultKey(below.group, below.times, below.windowLength, below.unique && repeatsNoRow);
    }

    private static ResultKey ofScan(Scan scan, Map<Integer, String> columns) {
        List<Integer> times = scan.table()
                ? List.of()
                : placesOf(Stream.ofNullable(scan.timeColumn()).toList(), columns);
        List<Integer> group = placesOf(
                scan.key().stream()
                        .filter(name -> !name.equals(scan.timeColumn()))
                        .toList(),
                columns);
        return new ResultKey(group, times, 0, false);
    }

    private static ResultKey ofAggregate(Aggregate aggregate, Map<Integer, String> columns, ResultKey below) {
        List<String> keys = aggregate.keys().stream().map(Assignment::name).toList();
        List<Integer> selected = placesOf(keys, columns);
        WindowCall window = windowOf(aggregate);
        ResultKey timed = window == null
                ? new ResultKey(List.of(), timesAmong(selected, aggregate, columns, below), below.windowLength, false)
                : NONE.inWindows(aggregate.bounds(), window, columns);
        boolean tellsWindow = columns.values().containsAll(aggregate.bounds().names())
                || (window != null && OF_FIXED_LENGTH.contains(window.name()) && !timed.times.isEmpty());
        return new ResultKey(
                selected.stream().filter(place -> !timed.times.contains(place)).toList(),
                timed.times,
                timed.windowLength,
                tellsWindow && selected.size() == keys.size());
    }

    /** With no window, a group's time is a key that copies the time of its rows, or else its first that is a timestamp. */
    private static List<Integer> timesAmong(
            List<Integer> keys, Aggregate aggregate, Map<Integer, String> columns, ResultKey below) {
        Schema schema = aggregate.plan().schema();
        return !below.times.isEmpty() && keys.containsAll(below.times)
                ? below.times
                : keys.stream()
                        .filter(place ->
                                schema.field(requireNonNull(columns.get(place))).type() == Type.TIMESTAMP)
                        .limit(1)
                        .toList();
    }

    private static @Nullable WindowCall windowOf(Aggregate aggregate) {
        if (aggregate.slicedBy() != null || aggregate.bounds().size() == 0) {
            return aggregate.slicedBy();
        }
        return aggregate.input().steps().stream()
                .filter(step -> step.is(WindowStep.KIND) && step.own().size() > 0)
                .reduce((inner, outer) -> outer)
                .map(step -> WindowStep.of(step).window())
                .orElse(null);
    }

    private ResultKey inWindows(Schema bounds, WindowCall window, Map<Integer, String> columns) {
        List<Integer> selected = placesOf(bounds.names().subList(0, 2), columns);
        long length = window.arguments().asMap().values().stream()
                .mapToLong(argument -> argument instanceof TimeAmount amount ? amount.length() : 0)
                .max()
                .orElse(0);
        return selected.isEmpty()
                ? new ResultKey(group, times, windowLength, false)
                : new ResultKey(
                        group, selected, columns.containsValue(bounds.names().get(1)) ? 0 : length, false);
    }

    private static List<Integer> placesOf(List<String> names, Map<Integer, String> columns) {
        return names.stream()
                .flatMap(name -> columns.keySet().stream()
                        .filter(place -> name.equals(columns.get(place)))
                        .limit(1))
                .toList();
    }
}
