package weir.engine.planner.expression;

import java.nio.file.Path;
import java.util.List;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowCall;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.api.window.RowWindow;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.property.PlanPropertyDeriver;

/** The binder's services to plug-ins. */
public class PluginBinderContext extends QueryPlanningEnvironment implements PlanContext, WindowLookup {
    /** The language of expressions in options and ontologies, and of scripts that no other claims. */
    public static final String CQL = "cql";

    private final PlanPropertyLookup properties = PlanPropertyDeriver.lenient(this::plugins);

    public PluginBinderContext(QueryPlanningEnvironment environment) {
        super(environment);
    }

    @Override
    public final Expression expression(String text, Place start, Plan input) {
        Term term = plugins().required(ExtensionPoint.LANGUAGE, CQL).parseExpression(text, start, settings());
        return new TermBinder(
                        this,
                        input,
                        VisibleColumns.of(input.schema()),
                        TermBinder.MultiRowTermBinder.refusedIn("this expression"))
                .bind(term);
    }

    @Override
    public final Expression call(String function, Place place, Expression... arguments) {
        return new OverloadResolver(this).call(new Name(function, place), List.of(arguments));
    }

    @Override
    public final Expression.Literal evaluate(Expression constant) {
        Column value =
                new ExpressionCompiler(this).compile(constant, Schema.EMPTY).evaluate(Batch.at(0, List.of(), 1));
        return new Expression.Literal(value.value(0), constant.type());
    }

    @Override
    public final PlanProperties properties(Plan plan) {
        return properties.properties(plan);
    }

    @Override
    public final void uses(Object service) {
        plugins().noteUseOf(service);
    }

    @Override
    public final RowWindow rowWindow(WindowCall window) {
        return (RowWindow) plugins().required(ExtensionPoint.WINDOW, window.name());
    }

    @Override
    public final Slicing slicing(WindowCall window) {
        return new ExpressionCompiler(this).slicing(window);
    }

    @Override
    public final Plan liveStream(String name, Schema columns, String timeColumn, Options options) {
        List<ColumnDefinition.Read> read = columns.fields().stream()
                .map(field -> new ColumnDefinition.Read(
                        new Name(field.name(), Place.NOWHERE), field.type(), false, List.of(), null, false))
                .toList();
        var source = new SourceDefinition(name, read, List.of(), null, options, Path.of(""));
        return new Scan(name, columns, false, false, timeColumn, 0L, source.parameters()).plan();
    }
}
