package weir.engine.planner.catalog;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Source;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.interval.DurationUnitCheck;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationTemporalForm;

/** Binds CREATE STREAM and CREATE TABLE, checking all that can be checked without opening anything. */
final class CreateStreamOrTableBinder {
    private final QueryPlanningEnvironment environment;
    private final Path folder;

    CreateStreamOrTableBinder(QueryPlanningEnvironment environment, Path folder) {
        this.environment = environment;
        this.folder = folder;
    }

    BoundRelation table(Statement.CreateTable table) {
        SourceDefinition source = source(table.name(), table.columns(), table.options());
        Source made = source.check(environment, true);
        if (!made.isFinite()) {
            requireFollowable(table, source, made);
        }
        if (!table.key().isEmpty()
                && source.options().text(IntakeOptions.ON_TABLE_ERROR).equals("null")) {
            throw new ScriptException(
                    source.options().placeOf(IntakeOptions.ON_TABLE_ERROR),
                    "under a PRIMARY KEY, a row with an unreadable cell would replace a good one; leave on_error out");
        }
        var unused = IntakeOptions.refreshOf(source.options());
        Schema schema = source.schema();
        Plan scan = new Scan(
                        table.name().text(),
                        schema,
                        true,
                        true,
                        null,
                        null,
                        keyed(source, table.key(), null).with(Scan.LIVE, made.isFinite() ? null : true))
                .plan();
        return new BoundRelation(
                scan, inWrittenOrder(table.columns(), schema, null), new RelationTemporalForm.TableForm());
    }

    private static void requireFollowable(Statement.CreateTable table, SourceDefinition source, Source made) {
        Options options = source.options();
        if (!made.givesAllAgain()) {
            throw new ScriptException(
                    options.place(),
                    "a table must end or be able to be read again, and this source is neither; use CREATE STREAM, or a Kafka topic or a followed file");
        }
        if (table.key().isEmpty()) {
            throw new ScriptException(
                    options.place(),
                    "a table must end, and this source does not; use CREATE STREAM, or say which row each one replaces, as in PRIMARY KEY ("
                            + source.schema().names().get(0) + ")");
        }
        for (Parameter option : List.of(IntakeOptions.REFRESH, IntakeOptions.ON_TABLE_ERROR)) {
            if (options.has(option)) {
                throw new ScriptException(
                        options.placeOf(option),
                        "this table follows its source, and sets aside a row that cannot be read; leave "
                                + option.name() + " out");
            }
        }
    }

    BoundRelation stream(Statement.CreateStream stream) {
        SourceDefinition source = withHeartbeat(source(stream.name(), stream.columns(), stream.options()));
        Source made = source.check(environment, false);
        boolean finite = made.isFinite();
        Schema schema = source.schema();
        Name orderBy = stream.orderBy();
        Field time = orderBy == null ? null : timeColumn(orderBy, schema);
        boolean logicalTime = time != null && time.type() == Type.BIGINT;
        Term.Interval slack = stream.slack();
        if (slack != null) {
            DurationUnitCheck.requireSameClock(slack.amount(), logicalTime, slack.place());
            if (slack.amount().amount() < 0) {
                throw new ScriptException(slack.place(), "SLACK cannot be negative; 0 allows no disorder");
            }
        } else if (orderBy != null && !finite) {
            throw new ScriptException(
                    orderBy.place(),
                    "a live stream must say how late its rows may come; add SLACK, as in ORDER BY " + orderBy.text()
                            + " SLACK 5" + (logicalTime ? "" : " SECONDS"));
        }
        IntakeOptions.check(source.options(), schema, time, finite);
        if (time == null && !stream.key().isEmpty()) {
            throw new ScriptException(
                    stream.key().get(0).place(),
                    "a stream's PRIMARY KEY must include its event time; name that with ORDER BY, or use CREATE TABLE");
        }
        boolean marked = made.isPartitioned() && slack != null && time != null;
        Long length = slack == null ? null : slack.amount().length();
        Plan scan = new Scan(
                        stream.name().text(),
                        marked ? schema.plus(Schema.of(new Field(Scan.MARK, Type.BIGINT))) : schema,
                        false,
                        finite,
                        time == null ? null : time.name(),
                        length,
                        keyed(source, stream.key(), time).with(Scan.LATE, lateOf(stream, logicalTime)))
                .plan();
        return new BoundRelation(
                scan,
                inWrittenOrder(stream.columns(), schema, time),
                new RelationTemporalForm.StreamForm(length == null ? 0 : length));
    }

    private SourceDefinition source(Name name, List<ColumnDefinition> columns, Options options) {
        var seen = new HashSet<String>();
        for (ColumnDefinition column : columns) {
            if (!seen.add(column.name().text())) {
                throw new ScriptException(
                        column.name().place(),
                        "the column '" + column.name().text() + "' is declared twice; rename one");
            }
        }
        List<ColumnDefinition.Read> read = columns.stream()
                .filter(ColumnDefinition.Read.class::isInstance)
                .map(ColumnDefinition.Read.class::cast)
                .toList();
        if (read.isEmpty()) {
            throw new ScriptException(name.place(), name.text() + " reads no column; declare at least one with a type");
        }
        var source = new SourceDefinition(
                name.text(), read, List.of(), null, OptionVariableSubstitution.fill(options, environment), folder);
        for (ColumnDefinition column : columns) {
            if (column instanceof ColumnDefinition.Computed computed) {
                Plan earlier = Plan.making(Scan.KIND, Parameters.NONE, List.of(), source.schema());
                Expression value = new TermBinder(
                                environment,
                                earlier,
                                VisibleColumns.of(earlier.schema()),
                                TermBinder.MultiRowTermBinder.refusedIn("a computed column"))
                        .bind(computed.term());
                if (value.parts().stream().anyMatch(Expression.Marker.class::isInstance)) {
                    throw new ScriptException(
                            computed.term().place(),
                            "a computed column can use only the row's other columns; compute this in a view");
                }
                source = source.plus(new Assignment(computed.name().text(), value));
            }
        }
        return source;
    }

    private static @Nullable Long lateOf(Statement.CreateStream stream, boolean logicalTime) {
        Term.Interval late = stream.late();
        Term.Interval slack = stream.slack();
        if (late == null) {
            return null;
        }
        DurationUnitCheck.requireSameClock(late.amount(), logicalTime, late.place());
        if (slack == null) {
            throw new ScriptException(
                    late.place(),
                    "with no SLACK the input is sorted, so no row is late; put a SLACK before LATE, or leave LATE out");
        }
        if (late.amount().length() < slack.amount().length()) {
            throw new ScriptException(
                    late.place(),
                    "LATE " + late.amount() + " is shorter than the SLACK of " + slack.amount()
                            + ", and both count from the latest time seen; make LATE the longer one");
        }
        return late.amount().length();
    }

    /** A source's parameters, with those of its PRIMARY KEY. */
    private Parameters keyed(SourceDefinition source, List<Name> key, @Nullable Field time) {
        Options options = source.options();
        if (key.isEmpty() && options.has(IntakeOptions.DELETED)) {
            throw new ScriptException(
                    options.placeOf(IntakeOptions.DELETED),
                    "deleted removes the row with the same key; declare that after the columns, as in PRIMARY KEY (meter, ts)");
        }
        if (key.isEmpty()) {
            return source.parameters();
        }
        List<String> columns = key.stream()
                .map(name -> column(name, source.schema()).name())
                .distinct()
                .toList();
        if (time != null && !columns.contains(time.name())) {
            throw new ScriptException(
                    key.get(0).place(),
                    "a stream's PRIMARY KEY must include its event time; write PRIMARY KEY ("
                            + String.join(", ", columns) + ", " + time.name() + ")");
        }
        if (options.has(IntakeOptions.UNIQUE)
                && columns.containsAll(IntakeOptions.uniqueColumns(options, source.schema()))) {
            throw new ScriptException(
                    options.placeOf(IntakeOptions.UNIQUE),
                    "this would drop every correction as a repeat, and the PRIMARY KEY keeps one row of each key anyway; leave unique out");
        }
        return source.parameters()
                .with(Scan.KEY, columns)
                .with(
                        Scan.DELETED,
                        options.has(IntakeOptions.DELETED)
                                ? condition(source, IntakeOptions.DELETED, "kwh IS NULL")
                                : null);
    }

    private SourceDefinition withHeartbeat(SourceDefinition source) {
        return source.options().has(IntakeOptions.HEARTBEAT)
                ? source.withHeartbeat(condition(source, IntakeOptions.HEARTBEAT, "device IS NULL"))
                : source;
    }

    private Expression condition(SourceDefinition source, Parameter option, String example) {
        Options options = source.options();
        Expression condition = new PluginBinderContext(environment)
                .expression(
                        options.text(option),
                        options.placeOf(option),
                        Plan.making(Scan.KIND, Parameters.NONE, List.of(), source.schema()));
        if (condition.type() != Type.BOOLEAN
                || condition.parts().stream().anyMatch(Expression.Marker.class::isInstance)) {
            throw options.wrong(option, "a condition on the row's own columns, such as '" + example + "'");
        }
        return condition;
    }

    private static Field column(Name name, Schema schema) {
        return schema.find(name.text())
                .orElseThrow(() -> ScriptException.unknown(name.place(), "column", name.text(), schema.names()));
    }

    private static Field timeColumn(Name name, Schema schema) {
        Field field = column(name, schema);
        if (field.type() != Type.TIMESTAMP && field.type() != Type.BIGINT) {
            throw new ScriptException(
                    name.place(),
                    "the event time must be a TIMESTAMP, or a BIGINT for logical time, and '" + name.text() + "' is a "
                            + field.type());
        }
        return field;
    }

    private static VisibleColumns inWrittenOrder(List<ColumnDefinition> columns, Schema schema, @Nullable Field time) {
        return new VisibleColumns(columns.stream()
                .map(column -> schema.field(column.name().text()))
                .map(field -> new VisibleColumns.VisibleColumn(
                        null, field.name(), field, VisibleColumns.Visibility.LISTED, field.equals(time)))
                .toList());
    }
}
