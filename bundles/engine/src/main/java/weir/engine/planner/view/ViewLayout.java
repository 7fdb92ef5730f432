package weir.engine.planner.view;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.property.PlanPropertyLookup;
import weir.api.time.EventTime;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plan.ResultKey;

/**
 * How the rows of a materialized view are stored. It stands among the declarations on the view's query, and so in its plan.
 *
 * @param columns the view's, without the op
 * @param keep for how much event time a row is kept, or {@link EventTime#END}
 */
public record ViewLayout(Schema columns, ResultKey key, long keep) {
    public static final Parameter KEEP =
            Parameter.optional("keep", Parameter.Kind.DURATION, "for how much event time a row is kept");

    private static final String DECLARATION = "materialized";
    private static final Parameter GROUP = Parameter.optional("group", Parameter.Kind.TEXT, "the key's columns");
    private static final Parameter TIMES = Parameter.optional("times", Parameter.Kind.TEXT, "the time's columns");
    private static final Parameter LENGTH = Parameter.required("length", Parameter.Kind.INTEGER, "a window's length");
    private static final Parameter UNIQUE = Parameter.required("unique", Parameter.Kind.BOOLEAN, "one row for a key");

    /** Empty unless it is the plan of a view's query. */
    public static Optional<ViewLayout> of(Plan query) {
        return QueryDeclarations.of(query)
                .find(DECLARATION)
                .map(stored -> new ViewLayout(
                        withoutOp(query.schema()),
                        new ResultKey(
                                stored.list(GROUP).stream()
                                        .map(Integer::valueOf)
                                        .toList(),
                                stored.list(TIMES).stream()
                                        .map(Integer::valueOf)
                                        .toList(),
                                stored.integer(LENGTH),
                                stored.flag(UNIQUE)),
                        stored.has(KEEP) ? stored.integer(KEEP) : EventTime.END));
    }

    /** That for the bound plan of a select under EMIT CHANGES. Rows that have no group are found by their first column that is no time. */
    public static ViewLayout derive(Plan changes, Options options, PlanPropertyLookup lookup) {
        Schema columns = withoutOp(changes.schema());
        ResultKey key = ResultKey.of(changes, lookup);
        List<Integer> group = key.unique() || !key.group().isEmpty()
                ? key.group()
                : IntStream.range(0, columns.size())
                        .filter(place -> !key.times().contains(place))
                        .limit(1)
                        .boxed()
                        .toList();
        if (options.has(KEEP) && key.times().isEmpty()) {
            throw new ScriptException(
                    options.placeOf(KEEP),
                    "keep drops rows by their time, and no column of this view holds one; select window_start or the"
                            + " event time, or leave keep out");
        }
        return new ViewLayout(
                columns,
                new ResultKey(group, key.times(), key.windowLength(), key.unique()),
                options.has(KEEP) ? options.duration(KEEP).length() : EventTime.END);
    }

    /** The finished plan of the view's query, with this layout in it. */
    public Plan on(Plan query) {
        var stored = new HashMap<>(Map.of(
                GROUP.name(), textOf(key.group()),
                TIMES.name(), textOf(key.times()),
                LENGTH.name(), Long.toString(key.windowLength()),
                UNIQUE.name(), Boolean.toString(key.unique())));
        if (keep != EventTime.END) {
            stored.put(KEEP.name(), Long.toString(keep));
        }
        QueryDeclarations others = QueryDeclarations.of(query);
        return others.with(DECLARATION, Options.of(stored))
                .on(others.equals(QueryDeclarations.NONE) ? query : query.input());
    }

    /** That of its first time. */
    public Type timeType() {
        return columns.types().get(key.times().get(0));
    }

    /** Whether each row is one group's in a window, and is told from the others by just the same columns under both layouts. */
    public boolean hasSameKeyAs(ViewLayout other) {
        return key.unique()
                && other.key.unique()
                && !key.times().isEmpty()
                && key.windowLength() == other.key.windowLength()
                && fieldsAt(key.group()).equals(other.fieldsAt(other.key.group()))
                && fieldsAt(key.times()).equals(other.fieldsAt(other.key.times()));
    }

    private List<Field> fieldsAt(List<Integer> places) {
        return places.stream().map(columns.fields()::get).toList();
    }

    static Schema withoutOp(Schema changes) {
        return new Schema(changes.fields().subList(1, changes.size()));
    }

    private static String textOf(List<Integer> places) {
        return places.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
