package weir.engine.planner.expression;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Macro;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.function.TypeCoercion;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Binds terms to the columns of one plan. */
public final class TermBinder {
    /** The functions that are no aggregates with OVER. */
    public static final List<String> OVER_FUNCTIONS = List.of(
            "row_number",
            "rank",
            "dense_rank",
            "ntile",
            "percent_rank",
            "cume_dist",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "nth_value");

    /** A CASE with more branches is split in halves, so that it nests no deeper than a stack allows. */
    private static final int LONGEST_CHAIN = 24;

    private final QueryPlanningEnvironment environment;
    private final Plan input;
    private final VisibleColumns scope;
    private final MultiRowTermBinder termBinder;
    private final Subqueries subqueries;
    private final OverloadResolver overloads;

    /** Takes care of what is no function of one row. */
    public interface MultiRowTermBinder {
        Expression aggregate(Term.Call call, AggregateFunction function, TermBinder binder);

        /** A call with OVER. */
        Expression analytic(Term.Call call, Term.Over over, TermBinder binder);

        /** A call of GROUPING. */
        default Expression grouping(Term.Call call, TermBinder binder) {
            throw new ScriptException(
                    call.place(),
                    "GROUPING speaks of a group, so it cannot stand here; use it in SELECT, HAVING or ORDER BY");
        }

        /** Has its say on a column before the scope does. */
        default Optional<Expression> column(Term.Reference reference) {
            return Optional.empty();
        }

        static MultiRowTermBinder refusedIn(String clause) {
            return new MultiRowTermBinder() {
                @Override
                public Expression aggregate(Term.Call call, AggregateFunction function, TermBinder binder) {
                    throw new ScriptException(
                            call.place(),
                            "the aggregate " + call.function().text() + " cannot stand in " + clause
                                    + "; use HAVING, or compute it in a subquery");
                }

                @Override
                public Expression analytic(Term.Call call, Term.Over over, TermBinder binder) {
                    throw new ScriptException(
                            call.place(),
                            call.function().text() + " ... OVER cannot stand in " + clause
                                    + "; compute it in a subquery");
                }
            };
        }
    }

    public TermBinder(
            QueryPlanningEnvironment environment, Plan input, VisibleColumns scope, MultiRowTermBinder termBinder) {
        this(environment, input, scope, termBinder, Subqueries.REFUSED);
    }

    private TermBinder(
            QueryPlanningEnvironment environment,
            Plan input,
            VisibleColumns scope,
            MultiRowTermBinder termBinder,
            Subqueries subqueries) {
        this.subqueries = subqueries;
        this.environment = environment;
        this.input = input;
        this.scope = scope;
        this.termBinder = termBinder;
        this.overloads = new OverloadResolver(environment);
    }

    public TermBinder with(MultiRowTermBinder other) {
        return new TermBinder(environment, input, scope, other, subqueries);
    }

    public TermBinder with(Subqueries others) {
        return new TermBinder(environment, input, scope, termBinder, others);
    }

    public OverloadResolver overloads() {
        return overloads;
    }

    public Expression condition(Term term) {
        return overloads.condition(bind(term), term.place());
    }

    public List<Expression> bind(List<Term> terms) {
        var bound = new ArrayList<Expression>();
        for (Term term : terms) {
            bound.add(bind(term));
        }
        return bound;
    }

    public Expression bind(Term term) {
        if (term instanceof Term.Reference reference && scope.isField(reference)) {
            Name field = reference.name();
            return bind(Term.Call.of(
                    "field",
                    field.place(),
                    new Term.Reference(null, requireNonNull(reference.qualifier())),
                    new Term.Literal(field.text(), field.place())));
        }
        if (term instanceof Term.Reference reference) {
            return termBinder
                    .column(reference)
                    .orElseGet(() -> scope.resolve(reference).reference());
        }
        if (term instanceof Term.Literal literal) {
            return literal(literal.value());
        }
        if (term instanceof Term.Cast cast) {
            return cast.orNull()
                    ? overloads.tryCast(bind(cast.operand()), cast.type(), cast.place())
                    : overloads.cast(bind(cast.operand()), cast.type(), cast.place());
        }
        if (term instanceof Term.Interval interval) {
            return TimeShiftBinder.value(interval);
        }
        if (term instanceof Term.Relation || term instanceof Term.Exists || term instanceof Term.Quantified) {
            return subqueries.bind(term, this);
        }
        if (term instanceof Term.Case choice) {
            return choose(choice);
        }
        if (term instanceof Term.Call call) {
            return call(call);
        }
        throw new ScriptException(term.place(), "a single value is needed here");
    }

    /** The columns of a macro that is called with a star, if the term is such a call. */
    public Optional<List<Assignment>> expandStar(Term term) {
        if (term instanceof Term.Call call && call.arguments().stream().anyMatch(Term.Star.class::isInstance)) {
            return environment
                    .plugins()
                    .find(ExtensionPoint.MACRO, call.function().text())
                    .map(macro -> expand(macro, call));
        }
        return Optional.empty();
    }

    public static Expression.Literal literal(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return new Expression.Literal(number, TypeCoercion.typeOf(number));
        }
        Type type = value instanceof Boolean
                ? Type.BOOLEAN
                : value instanceof Long ? Type.BIGINT : value instanceof Double ? Type.DOUBLE : Type.STRING;
        return new Expression.Literal(value, type);
    }

    private Expression call(Term.Call call) {
        PluginRegistrySnapshot plugins = environment.plugins();
        Name name = call.function();
        if (call.over() != null) {
            return termBinder.analytic(call, call.over(), this);
        }
        if (name.is("grouping")) {
            return termBinder.grouping(call, this);
        }
        Optional<AggregateFunction> aggregate = ScriptFunctionBinder.aggregate(name, environment);
        if (aggregate.isPresent()) {
            return termBinder.aggregate(call, aggregate.get(), this);
        }
        Optional<Expression> inlined = ScriptFunctionBinder.inline(call, this, environment);
        if (inlined.isPresent()) {
            return inlined.get();
        }
        Optional<Macro> macro = plugins.find(ExtensionPoint.MACRO, name.text());
        if (macro.isPresent()) {
            List<Assignment> values = expand(macro.get(), call);
            if (values.size() != 1) {
                throw new ScriptException(
                        call.place(),
                        "this call stands for " + values.size() + " columns, so it must stand alone in a select list");
            }
            return values.get(0).expression();
        }
        if (plugins.find(ExtensionPoint.FUNCTION, name.text()).isEmpty()) {
            throw unknownFunction(name);
        }
        refuseAggregateClauses(call);
        return new TimeShiftBinder(this).bind(call).orElseGet(() -> overloads.call(name, bind(call.arguments())));
    }

    /** Whether the binder or a plug-in gives a meaning to a call of this name. */
    public static boolean isBuiltIn(Name name, QueryPlanningEnvironment environment) {
        return name.is("grouping")
                || OVER_FUNCTIONS.stream().anyMatch(name::is)
                || Stream.of(ExtensionPoint.FUNCTION, ExtensionPoint.AGGREGATE, ExtensionPoint.MACRO)
                        .anyMatch(point -> environment.plugins().names(point).contains(name.text()));
    }

    private ScriptException unknownFunction(Name name) {
        if (name.is("unnest")) {
            return new ScriptException(
                    name.place(), "UNNEST gives rows, so it stands in FROM, as in FROM s, UNNEST(tags) AS tag");
        }
        if (OVER_FUNCTIONS.stream().anyMatch(name::is)) {
            return new ScriptException(name.place(), name.text() + " needs OVER (PARTITION BY ... ORDER BY ...)");
        }
        return PluginRegistrySnapshot.unknown(
                "function",
                name,
                Stream.concat(
                                environment.functions().names().stream(),
                                Stream.of(ExtensionPoint.FUNCTION, ExtensionPoint.AGGREGATE, ExtensionPoint.MACRO)
                                        .flatMap(point -> environment.plugins().names(point).stream()))
                        .toList());
    }

    private List<Assignment> expand(Macro macro, Term.Call call) {
        refuseAggregateClauses(call);
        return macro.expand(call, new MacroSite());
    }

    /** Refuses DISTINCT and FILTER on a call that is no aggregate. */
    public static void refuseAggregateClauses(Term.Call call) {
        if (call.distinct() || call.filter() != null) {
            throw new ScriptException(
                    call.place(), call.function().text() + " is no aggregate, so it takes neither DISTINCT nor FILTER");
        }
    }

    private Expression choose(Term.Case choice) {
        List<Expression> conditions = choice.branches().stream()
                .map(branch -> condition(branch.condition()))
                .toList();
        List<Expression> results =
                bind(choice.branches().stream().map(Term.When::result).toList());
        results.add(choice.otherwise() == null ? literal(null) : bind(choice.otherwise()));
        Type type = OverloadResolver.commonType(results)
                .orElseThrow(() -> new ScriptException(
                        choice.place(),
                        "the results of this CASE differ in type: "
                                + results.stream()
                                        .map(Expression::type)
                                        .distinct()
                                        .toList() + "; CAST them to one"));
        results.replaceAll(result -> overloads.cast(result, type, choice.place()));
        return chain(conditions, results, results.get(conditions.size()));
    }

    private static Expression chain(List<Expression> conditions, List<Expression> results, Expression otherwise) {
        if (conditions.size() > LONGEST_CHAIN) {
            int half = conditions.size() / 2;
            Expression inFirstHalf = new Expression.Call("or", conditions.subList(0, half), Type.BOOLEAN);
            Expression first = chain(conditions.subList(0, half - 1), results, results.get(half - 1));
            Expression second = chain(
                    conditions.subList(half, conditions.size()), results.subList(half, results.size()), otherwise);
            return new Expression.Call("if", List.of(inFirstHalf, first, second), otherwise.type());
        }
        Expression rest = otherwise;
        for (int branch = conditions.size() - 1; branch >= 0; branch--) {
            rest = new Expression.Call(
                    "if", List.of(conditions.get(branch), results.get(branch), rest), otherwise.type());
        }
        return rest;
    }

    private final class MacroSite extends PluginBinderContext implements Macro.Site {
        MacroSite() {
            super(environment);
        }

        @Override
        public Plan input() {
            return input;
        }

        @Override
        public List<String> columnsOf(Name relation) {
            return scope.star(relation).stream()
                    .map(entry -> entry.field().name())
                    .filter(input.schema()::has)
                    .toList();
        }

        @Override
        public Expression bind(Term term) {
            return TermBinder.this.bind(term);
        }
    }
}
