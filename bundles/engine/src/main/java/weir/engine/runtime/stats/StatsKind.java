package weir.engine.runtime.stats;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import weir.api.algebra.Scan;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.api.time.TimeAmount;
import weir.engine.planner.endpoint.SourceDefinition;

/** {@code FROM STATS()}, which is planned as a live stream of its own. */
public final class StatsKind implements OperatorKind {

    @Override
    public Description describe() {
        return Description.of(
                StatsTransport.NAME,
                "The figures of the session's inputs and queries, as a stream.",
                StatsTransport.EVERY);
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        TimeAmount every = arguments.values().get(StatsTransport.EVERY.name(), TimeAmount.class);
        if (every.length() < 1) {
            throw new ScriptException(arguments.placeOf(StatsTransport.EVERY), "every must be above 0");
        }
        List<ColumnDefinition.Read> columns = StatsRowBuilder.COLUMNS.fields().stream()
                .map(field -> new ColumnDefinition.Read(
                        new Name(field.name(), Place.NOWHERE), field.type(), false, List.of(), null, false))
                .toList();
        Options options =
                Options.of(Map.of("transport", StatsTransport.NAME, StatsTransport.EVERY.name(), every.toString()));
        var source = new SourceDefinition(StatsRowBuilder.STREAM, columns, List.of(), null, options, Path.of(""));
        return new Scan(StatsRowBuilder.STREAM, StatsRowBuilder.COLUMNS, false, false, "ts", 0L, source.parameters())
                .plan();
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        throw new IllegalStateException("STATS is planned as a scan");
    }
}
