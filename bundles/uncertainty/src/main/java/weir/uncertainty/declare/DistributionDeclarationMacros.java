package weir.uncertainty.declare;

import java.util.ArrayList;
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
import weir.uncertainty.symbolic.FunctionCallBuilder;

/** The functions that spell a column's distribution. Each leaves a marker, whose arguments are as its constant says. */
public enum DistributionDeclarationMacros implements Macro {
    /** A mean, a deviation and the weight 1. */
    GAUSSIAN("GAUSSIAN(mean, deviation)"),
    /** A mean, a deviation and a weight for each Gaussian. */
    MIXTURE("MIXTURE(GAUSSIAN(mean, deviation), weight, ...)"),
    /** A value and a weight for each outcome. */
    DISCRETE("DISCRETE(value, weight, ...)");

    private static final int MOST_OUTCOMES = 32;

    private final String usage;

    DistributionDeclarationMacros(String usage) {
        this.usage = usage;
    }

    public static Optional<DistributionDeclarationMacros> behind(Expression expression) {
        return Stream.of(values())
                .filter(kind -> expression instanceof Expression.Marker marker
                        && marker.name().equals(kind.function()))
                .findFirst();
    }

    /** The error for a distribution that stands anywhere but as the whole of a column's option. */
    public static ScriptException misplaced(Expression.Marker marker) {
        return new ScriptException(
                marker.place(),
                marker.name().toUpperCase(Locale.ROOT)
                        + " can only declare a column, as in CREATE UNCERTAINTY ON readings WITH (speed = 'GAUSSIAN(speed, 2)')");
    }

    static String usages() {
        return GAUSSIAN.usage + ", " + MIXTURE.usage + " or " + DISCRETE.usage;
    }

    private String function() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Description describe() {
        return Description.of(function(), "A column's distribution in CREATE UNCERTAINTY: " + usage + ".");
    }

    @Override
    public List<Assignment> expand(Term.Call call, Site site) {
        List<Term> terms = call.arguments();
        if (this == GAUSSIAN ? terms.size() != 2 : (terms.isEmpty() || terms.size() % 2 != 0)) {
            throw new ScriptException(call.place(), "write " + usage);
        }
        if (terms.size() > 2 * MOST_OUTCOMES) {
            throw new ScriptException(
                    call.place(),
                    name() + " takes at most " + MOST_OUTCOMES + " weights; merge the least likely outcomes");
        }
        var arguments = new ArrayList<Expression>();
        for (int index = 0; index < terms.size(); index += 2) {
            arguments.addAll(firstOfPair(terms.get(index), site));
            arguments.add(
                    number(site.bind(terms.get(index + 1)), terms.get(index + 1).place()));
        }
        if (this == GAUSSIAN) {
            arguments.add(FunctionCallBuilder.ONE);
        }
        return List.of(
                new Assignment(function(), new Expression.Marker(function(), arguments, Type.DOUBLE, call.place())));
    }

    private List<Expression> firstOfPair(Term term, Site site) {
        Expression bound = site.bind(term);
        if (this != MIXTURE) {
            return List.of(this == GAUSSIAN ? number(bound, term.place()) : bound);
        }
        if (!behind(bound).equals(Optional.of(GAUSSIAN))) {
            throw new ScriptException(term.place(), "write " + usage);
        }
        return bound.arguments().subList(0, 2);
    }

    static Expression number(Expression value, Place place) {
        if (!value.type().isNumber()) {
            throw new ScriptException(place, "this must be a number, but it is a " + value.type());
        }
        return FunctionCallBuilder.real(value);
    }
}
