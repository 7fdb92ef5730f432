package weir.api.algebra;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;

/**
 * The rows of a stream or a table, as intake accepts them. Its columns are those read, then those computed.
 *
 * @param name the stream's or table's name
 * @param timeColumn null for a table, and for rows that are stamped on arrival
 * @param slack null where none was stated: the input is then sorted, or stamped on arrival
 * @param source where the rows come from and how they are read, which is the engine's own business
 */
public record Scan(
        String name,
        Schema schema,
        boolean table,
        boolean finite,
        @Nullable String timeColumn,
        @Nullable Long slack,
        Parameters source)
        implements Lineage {
    public static final String KIND = "scan";

    /** The last column of a stream with partitions, which no query sees: the watermark of a row's own partition when it came. */
    public static final String MARK = "$mark";

    /** In {@link #source}: the stream's LATE figure. */
    public static final String LATE = "late";

    /** In {@link #source}: the names of the columns of the PRIMARY KEY. */
    public static final String KEY = "key";

    /** In {@link #source}: the condition for a row that only removes the one with its key. */
    public static final String DELETED = "deleted";

    /** In {@link #source}: whether a table's source does not end. */
    public static final String LIVE = "live";

    private static final String DECLARED_SLACK = "declared_slack";
    private static final String ALL_VERSIONS = "all_versions";

    public static Scan of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Scan(
                parameters.text("name"),
                plan.schema(),
                parameters.flag("table"),
                parameters.flag("finite"),
                parameters.find("time", String.class).orElse(null),
                parameters.find("slack", Long.class).orElse(null),
                parameters.get("source", Parameters.class));
    }

    /** The scans that a plan's rows come from, each once. */
    public static List<Scan> under(Plan plan) {
        var steps = new LinkedHashSet<Plan>();
        collect(plan, steps);
        return steps.stream().filter(step -> step.is(KIND)).map(Scan::of).toList();
    }

    /** Whether no stream lies under a plan, so that all its rows come before any stream's. */
    public static boolean readsOnlyTables(Plan plan) {
        return under(plan).stream().allMatch(Scan::table);
    }

    private static void collect(Plan step, Set<Plan> steps) {
        if (steps.add(step)) {
            step.inputs().stream()
                    .limit(step.parameters().flag(CommonParameters.ADVISED) ? 1 : Long.MAX_VALUE)
                    .forEach(input -> collect(input, steps));
        }
    }

    /** The text of one of its options, by its key in lower case; empty if it was not given. */
    public String option(String key) {
        return source.get("options", Parameters.class).find(key, String.class).orElse("");
    }

    /** The columns that are computed, each from those before it. */
    public List<Assignment> computed() {
        return source.list("computed", Assignment.class);
    }

    /** Whether a row with an unreadable cell is kept, with NULL there. Under a key it would replace a good one. */
    public boolean keepsSpoiltRows() {
        return option("on_error").equalsIgnoreCase("null") && key().isEmpty();
    }

    /** Whether it is a table that follows its source. It is finite all the same: it gives the rows that stand, and is then refreshed. */
    public boolean isLiveTable() {
        return source.flag(LIVE);
    }

    /** Whether it is a table whose rows may change under a live query. */
    public boolean isRefreshed() {
        return isLiveTable() || !option("refresh").isEmpty();
    }

    /** The columns of its PRIMARY KEY, or none. */
    public List<String> key() {
        return source.list(KEY, String.class);
    }

    /** Whether a stream's rows are held until the watermark has passed them, and only the last of each key is given. */
    public boolean givesLastVersions() {
        return !table && !key().isEmpty() && !source.flag(ALL_VERSIONS);
    }

    /** By how much the stream's LATE is longer than its SLACK, or 0. */
    public long lateBeyondSlack() {
        return source.find(LATE, Long.class)
                .map(late -> late - requireNonNull(asDeclared().slack))
                .orElse(0L);
    }

    /** Whether it has the stream's LATE figure as its slack. */
    public boolean takesLateRows() {
        return source.has(DECLARED_SLACK);
    }

    /** The same stream as if its slack were its LATE figure. */
    public Scan withLateRows() {
        return lateBeyondSlack() == 0 || takesLateRows()
                ? this
                : with(source.integer(LATE), source.with(DECLARED_SLACK, slack));
    }

    /** The same stream with each version of a key as it comes, and the rows that delete. */
    public Scan withAllVersions() {
        return key().isEmpty() || table ? this : with(slack, source.with(ALL_VERSIONS, true));
    }

    /** The stream as it was declared. Scans that agree in this share one intake. */
    public Scan asDeclared() {
        return with(
                takesLateRows() ? Long.valueOf(source.integer(DECLARED_SLACK)) : slack,
                source.with(DECLARED_SLACK, null).with(ALL_VERSIONS, null));
    }

    private Scan with(@Nullable Long otherSlack, Parameters otherSource) {
        return new Scan(name, schema, table, finite, timeColumn, otherSlack, otherSource);
    }

    /** Whether event time is a BIGINT, counted in ticks. */
    public boolean hasLogicalTime() {
        return timeColumn != null && schema.field(timeColumn).type() == Type.BIGINT;
    }

    /** Whether no row has an earlier time than the one before it. */
    public boolean isOrdered() {
        return slack == null || givesLastVersions() || (slack == 0 && !isPartitioned());
    }

    /** Whether its watermark is the least of several, so that rows may be further ahead of it than the slack. */
    public boolean isPartitioned() {
        return schema.has(MARK);
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("name", name)
                .with("table", table)
                .with("finite", finite)
                .with("time", timeColumn)
                .with("slack", slack)
                .with("source", source);
        return Plan.making(KIND, parameters, List.of(), schema);
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        if (timeColumn != null) {
            properties.eventTime(timeColumn);
        }
        if (givesLastVersions() && slack != null) {
            properties.holdsRowsBack();
        }
    }
}
