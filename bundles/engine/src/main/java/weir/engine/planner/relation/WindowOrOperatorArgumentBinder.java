package weir.engine.planner.relation;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.plan.Parameters;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Invocation;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.api.time.TimeAmount;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.interval.DurationUnitCheck;
import weir.engine.planner.plan.RelationOperandFactory;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Matches the arguments of a window or an operator to its parameters, and binds each as its kind says. */
public final class WindowOrOperatorArgumentBinder {
    private final QueryPlanningEnvironment environment;
    private final Function<Term, BoundRelation> relations;

    /** @param relations binds an argument that stands for a relation */
    public WindowOrOperatorArgumentBinder(
            QueryPlanningEnvironment environment, Function<Term, BoundRelation> relations) {
        this.environment = environment;
        this.relations = relations;
    }

    /** @param windowed a window's input; an operator's is its first relation */
    public Arguments bind(Invocation invocation, List<Parameter> parameters, @Nullable BoundRelation windowed) {
        Map<String, Term> terms = match(invocation, parameters);
        var operands = new ArrayList<Operand>();
        BoundRelation input = windowed;
        for (Parameter parameter : parameters) {
            Term term = terms.get(parameter.name());
            if (term != null && parameter.kind() == Parameter.Kind.RELATION) {
                BoundRelation relation = RelationStreamConversions.asStream(relations.apply(term));
                input = input == null ? relation : input;
                operands.add(RelationOperandFactory.of(
                        term instanceof Term.Reference named ? named.name() : new Name("subquery", term.place()),
                        relation.plan()));
            }
        }
        Parameters values = Parameters.NONE;
        var places = new HashMap<String, Place>();
        for (Parameter parameter : parameters) {
            Term term = terms.get(parameter.name());
            if (term != null) {
                places.put(parameter.name(), term.place());
                values = values.with(parameter.name(), value(parameter, term, input));
            } else if (parameter.fallback() != null) {
                values = values.with(parameter.name(), Options.NONE.value(parameter));
            }
        }
        return new Arguments(invocation.name(), values, operands, places, input != null && input.hasLogicalTime());
    }

    /** Refuses a duration that is not counted as the input's time is. */
    public static void requireSameClock(Parameters values, Arguments arguments) {
        values.asMap().forEach((name, value) -> {
            if (value instanceof TimeAmount amount) {
                DurationUnitCheck.requireSameClock(
                        amount,
                        arguments.logicalTime(),
                        arguments.places().getOrDefault(name, arguments.callee().place()));
            }
        });
    }

    private static Map<String, Term> match(Invocation invocation, List<Parameter> parameters) {
        List<String> names = parameters.stream().map(Parameter::name).toList();
        String callee = invocation.name().text();
        var terms = new HashMap<String, Term>();
        for (Invocation.Argument argument : invocation.arguments()) {
            Name given = argument.name();
            String name = given == null
                    ? names.stream()
                            .filter(unused -> !terms.containsKey(unused))
                            .findFirst()
                            .orElseThrow(() -> new ScriptException(
                                    argument.value().place(), "too many arguments; " + callee + " takes " + names))
                    : names.stream()
                            .filter(given::is)
                            .findFirst()
                            .orElseThrow(() -> ScriptException.unknown(
                                    given.place(), "argument of " + callee, given.text(), names));
            if (terms.put(name, argument.value()) != null) {
                throw new ScriptException(
                        argument.value().place(), "the argument " + name + " is given twice; leave one out");
            }
        }
        for (Parameter parameter : parameters) {
            if (parameter.required() && !terms.containsKey(parameter.name())) {
                throw new ScriptException(
                        invocation.name().place(),
                        callee + " needs the argument " + parameter.name() + ": " + parameter.help());
            }
        }
        return terms;
    }

    private @Nullable Object value(Parameter parameter, Term term, @Nullable BoundRelation input) {
        return switch (parameter.kind()) {
            case RELATION -> null;
            case EXPRESSION -> binder(input, term).bind(term);
            case EXPRESSIONS ->
                binder(input, term).bind(term instanceof Term.Tuple tuple ? tuple.terms() : List.of(term));
            case TEXT, BOOLEAN, INTEGER, NUMBER, DURATION, SIZE ->
                Options.NONE
                        .with(new Options.Entry(
                                parameter.name(), term.place(), constant(parameter, term), term.place()))
                        .value(parameter);
        };
    }

    private TermBinder binder(@Nullable BoundRelation input, Term term) {
        if (input == null) {
            throw new ScriptException(term.place(), "this expression has no relation to read; give one as an argument");
        }
        return input.binder(environment, "an argument");
    }

    private static String constant(Parameter parameter, Term term) {
        if (term instanceof Term.Literal literal && literal.value() != null) {
            return literal.value() instanceof BigDecimal number
                    ? number.toPlainString()
                    : literal.value().toString();
        }
        if (term instanceof Term.Interval interval) {
            return interval.amount().toString();
        }
        if (term instanceof Term.Reference word && !parameter.choices().isEmpty()) {
            return word.name().text();
        }
        throw new ScriptException(term.place(), parameter.name() + " must be a constant: " + parameter.help());
    }
}
