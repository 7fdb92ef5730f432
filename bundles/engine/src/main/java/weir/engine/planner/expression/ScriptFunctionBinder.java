package weir.engine.planner.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.AggregateFold;
import weir.api.algebra.Scan;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.function.Overloaded;
import weir.api.function.Signature;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.plugins.ScriptFunctions.ScriptFunction;
import weir.support.script.NestingDepthCheck;

/** Binds what CREATE FUNCTION and CREATE AGGREGATE define. A function's call becomes its body, with the arguments filled in. */
public final class ScriptFunctionBinder {
    private static final int MOST_PARTS = 20_000;

    /** It begins the names of variables in a plan, so that no rewrite takes one for a column. */
    private static final String VARIABLE = "$";

    private record Size(long parts, long depth) {}

    private record Overload(Description describe, List<Signature> signatures) implements Overloaded {}

    private final ScriptFunction function;
    private final QueryPlanningEnvironment caller;

    /** That of the definition's own terms. */
    private final QueryPlanningEnvironment own;

    private ScriptFunctionBinder(ScriptFunction function, Name call, QueryPlanningEnvironment caller) {
        List<Name> underway = caller.functions().underway();
        if (underway.contains(function.name())) {
            throw new ScriptException(
                    call.place(),
                    "'" + call.text() + "' calls itself"
                            + underway.stream()
                                    .skip(underway.indexOf(function.name()) + 1L)
                                    .map(name -> ", through '" + name.text() + "'")
                                    .collect(Collectors.joining())
                            + "; a function cannot be recursive");
        }
        if (function.broken()) {
            throw new ScriptException(List.of());
        }
        long nesting = caller.settings().integer(Language.MAX_NESTING);
        if (underway.size() >= nesting) {
            throw NestingDepthCheck.tooDeep(underway.get(0).place(), nesting);
        }
        this.function = function;
        this.caller = caller;
        own = (function.zone().equals(caller.zone())
                        ? caller
                        : caller.inZone(function.zone().getId()).statingZone())
                .seeing(caller.functions().within(function));
    }

    /** Reports what is wrong with a definition. */
    public static void check(Name name, QueryPlanningEnvironment environment) {
        var binder = new ScriptFunctionBinder(environment.functions().find(name).orElseThrow(), name, environment);
        if (binder.function.statement() instanceof Statement.CreateFunction scalar) {
            var unused = binder.body(scalar);
        } else {
            var unused = binder.fold((Statement.CreateAggregate) binder.function.statement());
        }
    }

    /** The aggregate of a name: a script's, or else a plug-in's. */
    public static Optional<AggregateFunction> aggregate(Name name, QueryPlanningEnvironment environment) {
        ScriptFunction function = environment.functions().find(name).orElse(null);
        if (function == null) {
            return environment.plugins().find(ExtensionPoint.AGGREGATE, name.text());
        }
        return function.statement() instanceof Statement.CreateAggregate aggregate
                ? Optional.of(new ScriptAggregate(
                        name.text(), new ScriptFunctionBinder(function, name, environment).fold(aggregate)))
                : Optional.empty();
    }

    /** Empty unless a script has defined the function that is called. */
    static Optional<Expression> inline(Term.Call call, TermBinder terms, QueryPlanningEnvironment environment) {
        ScriptFunction function = environment.functions().find(call.function()).orElse(null);
        if (function == null || !(function.statement() instanceof Statement.CreateFunction scalar)) {
            return Optional.empty();
        }
        TermBinder.refuseAggregateClauses(call);
        return Optional.of(new ScriptFunctionBinder(function, call.function(), environment)
                .inline(scalar, call.function(), terms.bind(call.arguments())));
    }

    private Expression inline(Statement.CreateFunction scalar, Name call, List<Expression> given) {
        Expression body = body(scalar);
        Schema parameters = variables(scalar.parameters());
        var overload = new Overload(
                Description.of(call.text(), "A function that a script defines."),
                List.of(Signature.of(body.type(), parameters.types().toArray(Type[]::new))));
        List<Expression> arguments =
                new OverloadResolver(caller).match(overload, call, given).arguments();
        List<Size> sizes = arguments.stream()
                .map(argument -> sizeOf(argument, column -> new Size(1, 1)))
                .toList();
        Size size = sizeOf(body, name -> sizes.get(parameters.indexOf(name)));
        long nesting = caller.settings().integer(Language.MAX_NESTING);
        if (size.parts > MOST_PARTS) {
            throw new ScriptException(
                    call.place(),
                    "this call of " + call.text() + " grows to more than " + MOST_PARTS
                            + " parts when it is spelled out; compute its arguments in a subquery, or simplify the function");
        }
        // The branches of a CASE nest once they are bound, so twice the limit on what is written is allowed.
        if (size.depth / 2 > nesting) {
            throw NestingDepthCheck.tooDeep(call.place(), nesting);
        }
        return body.transform(part -> part instanceof Expression.Reference variable
                ? arguments.get(parameters.indexOf(variable.name()))
                : part);
    }

    private static Size sizeOf(Expression expression, Function<String, Size> ofColumn) {
        if (expression instanceof Expression.Reference column) {
            return ofColumn.apply(column.name());
        }
        long parts = 1;
        long depth = 1;
        for (Expression argument : expression.arguments()) {
            Size size = sizeOf(argument, ofColumn);
            parts += size.parts;
            depth = Math.max(depth, size.depth + 1);
        }
        return new Size(parts, depth);
    }

    private Expression body(Statement.CreateFunction scalar) {
        return caller.functions()
                .body(
                        List.of(function.name(), own.statesZone()),
                        () -> bind(scalar.body(), scalar.parameters(), "a function's body"));
    }

    private AggregateFold fold(Statement.CreateAggregate aggregate) {
        List<Statement.TypedName> state = aggregate.state();
        List<Statement.TypedName> both =
                Stream.concat(aggregate.parameters().stream(), state.stream()).toList();
        List<Expression> initial = nextState(aggregate.initialize(), state, aggregate.parameters(), "INITIALIZE");
        List<String> names = variables(state).names();
        return new AggregateFold(
                variables(aggregate.parameters()),
                IntStream.range(0, names.size())
                        .mapToObj(index -> new Assignment(names.get(index), initial.get(index)))
                        .toList(),
                nextState(aggregate.iterate(), state, both, "ITERATE"),
                bind(aggregate.terminate(), state, "TERMINATE"));
    }

    private List<Expression> nextState(
            List<Term> terms, List<Statement.TypedName> state, List<Statement.TypedName> visible, String clause) {
        if (terms.size() != state.size()) {
            throw new ScriptException(
                    terms.get(Math.min(state.size(), terms.size() - 1)).place(),
                    clause + " needs one value for each column of STATE, in their order: " + state.size() + ", and not "
                            + terms.size());
        }
        var values = new ArrayList<Expression>();
        for (Statement.TypedName column : state) {
            Term term = terms.get(values.size());
            Expression value = bind(term, visible, clause);
            if (!(value.type() == column.type()
                    || value instanceof Expression.Literal
                    || (value.type().isNumber() && column.type().isNumber())
                    || (value.type().isNested()
                            && value.type().kind() == column.type().kind()))) {
                throw new ScriptException(
                        term.place(),
                        "this is a " + value.type() + ", and '" + column.name().text() + "' in STATE is a "
                                + column.type() + "; CAST changes a type");
            }
            values.add(new OverloadResolver(own).cast(value, column.type(), term.place()));
        }
        return values;
    }

    private Expression bind(Term term, List<Statement.TypedName> visible, String clause) {
        Schema variables = variables(visible);
        var scope = new VisibleColumns(variables.fields().stream()
                .map(field -> new VisibleColumns.VisibleColumn(
                        null,
                        field.name().substring(VARIABLE.length()),
                        field,
                        VisibleColumns.Visibility.LISTED,
                        false))
                .toList());
        Plan input = Plan.making(Scan.KIND, Parameters.NONE, List.of(), variables);
        Expression value =
                new TermBinder(own, input, scope, TermBinder.MultiRowTermBinder.refusedIn(clause)).bind(term);
        for (Expression part : value.parts()) {
            if (part instanceof Expression.Marker marker) {
                throw new ScriptException(
                        marker.place(),
                        clause
                                + " can use only its own variables; compute this in the query, and pass it as an argument");
            }
        }
        return value;
    }

    private static Schema variables(List<Statement.TypedName> declared) {
        var seen = new TreeSet<String>(String.CASE_INSENSITIVE_ORDER);
        for (Statement.TypedName each : declared) {
            if (!seen.add(each.name().text())) {
                throw new ScriptException(
                        each.name().place(), "the name '" + each.name().text() + "' is declared twice; rename one");
            }
        }
        return new Schema(declared.stream()
                .map(each -> new Field(VARIABLE + each.name().text(), each.type()))
                .toList());
    }
}
