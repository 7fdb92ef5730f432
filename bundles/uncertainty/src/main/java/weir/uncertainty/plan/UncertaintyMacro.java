package weir.uncertainty.plan;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.bind.Macro;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;
import weir.uncertainty.declare.UncertaintyAnnotation;

/** The functions by which a query asks about uncertainty. Each leaves a marker. */
public enum UncertaintyMacro implements Macro {
    PROBABILITY("PROBABILITY(speed > 50)", "The chance that a condition is true, given that the row exists."),
    EXISTENCE("EXISTENCE()", "The chance that the row exists."),
    EXPECTED("EXPECTED(SUM(speed))", "The expectation of a number, given that the row exists."),
    VARIANCE_OF(
            "VARIANCE_OF(SUM(speed))", "The variance of a number over the possible worlds, given that the row exists."),
    MOST_LIKELY("MOST_LIKELY(speed)", "The most likely value, given that the row exists."),
    RECORDED("RECORDED(speed)", "A value as it was recorded, taken as certain.");

    private final String example;
    private final String help;

    UncertaintyMacro(String example, String help) {
        this.example = example;
        this.help = help;
    }

    static Optional<UncertaintyMacro> behind(Expression expression) {
        return Stream.of(values())
                .filter(macro -> expression instanceof Expression.Marker marker
                        && marker.name().equals(macro.function()))
                .findFirst();
    }

    private String function() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Description describe() {
        return Description.of(function(), help);
    }

    @Override
    public List<Assignment> expand(Term.Call call, Site site) {
        if (call.arguments().size() != (this == EXISTENCE ? 0 : 1)) {
            throw new ScriptException(
                    call.place(),
                    name() + " takes " + (this == EXISTENCE ? "nothing" : "one argument") + ", as in " + example);
        }
        if (site.input().steps().stream().noneMatch(step -> step.is(UncertaintyAnnotation.KIND))) {
            throw new ScriptException(
                    call.place(),
                    "nothing about these rows is uncertain; declare what is with CREATE UNCERTAINTY ON ... WITH (...)");
        }
        List<Expression> arguments = call.arguments().stream().map(site::bind).toList();
        Type type = this == EXISTENCE
                ? Type.DOUBLE
                : resultFor(arguments.get(0).type(), call.arguments().get(0).place());
        return List.of(new Assignment(function(), new Expression.Marker(function(), arguments, type, call.place())));
    }

    private Type resultFor(Type argument, Place place) {
        if (this == MOST_LIKELY || this == RECORDED) {
            return argument;
        }
        if (this == PROBABILITY ? argument != Type.BOOLEAN : !argument.isNumber()) {
            throw new ScriptException(
                    place,
                    name() + " takes a " + (this == PROBABILITY ? "condition" : "number") + ", as in " + example
                            + ", and not a " + argument);
        }
        return Type.DOUBLE;
    }
}
