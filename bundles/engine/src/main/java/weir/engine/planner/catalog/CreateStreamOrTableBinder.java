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
        if (!source.check(environment, true).isFinite()) {
            throw new ScriptException(
                    table.options().place(), "a table must end, and this source does not; use CREATE STREAM");
        }
        var unused = IntakeOptions.refreshOf(source.options());
        Schema schema = source.schema();
        Plan scan = new Scan(table.name().text(), schema, true, true, null, null, source.parameters()).plan();
        return new BoundRelation(
                scan, inWrittenOrder(table.columns(), schema, null), new RelationTemporalForm.TableForm());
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
        boolean marked = made.isPartitioned() && slack != null && time != null;
        Long length = slack == null ? null : slack.amount().length();
        Plan scan = new Scan(
                        stream.name().text(),
                        marked ? schema.plus(Schema.of(new Field(Scan.MARK, Type.BIGINT))) : schema,
                        false,
                        finite,
                        time == null ? null : time.name(),
                        length,
                        source.parameters())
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

    private SourceDefinition withHeartbeat(SourceDefinition source) {
        Options options = source.options();
        if (!options.has(IntakeOptions.HEARTBEAT)) {
            return source;
        }
        Expression condition = new PluginBinderContext(environment)
                .expression(
                        options.text(IntakeOptions.HEARTBEAT),
                        options.placeOf(IntakeOptions.HEARTBEAT),
                        Plan.making(Scan.KIND, Parameters.NONE, List.of(), source.schema()));
        if (condition.type() != Type.BOOLEAN
                || condition.parts().stream().anyMatch(Expression.Marker.class::isInstance)) {
            throw options.wrong(
                    IntakeOptions.HEARTBEAT, "a condition on the row's own columns, such as 'device IS NULL'");
        }
        return source.withHeartbeat(condition);
    }

    private static Field timeColumn(Name name, Schema schema) {
        Field field = schema.find(name.text())
                .orElseThrow(() -> ScriptException.unknown(name.place(), "column", name.text(), schema.names()));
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
