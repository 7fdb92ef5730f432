package weir.quality.plan;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.bind.Macro;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;

/** The functions that give an expression's error. */
public enum MeasurementErrorMacro implements Macro {
    ERROR_BOUND("The worst-case error of a number, from the dq:error of its columns."),
    STANDARD_ERROR("The standard error of a number, from the dq:standardError of its columns.");

    private final String help;

    MeasurementErrorMacro(String help) {
        this.help = help;
    }

    static Optional<MeasurementErrorMacro> behind(Expression.Marker marker) {
        return Stream.of(values())
                .filter(macro -> macro.function().equals(marker.name()))
                .findFirst();
    }

    String function() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Description describe() {
        return Description.of(function(), help);
    }

    @Override
    public List<Assignment> expand(Term.Call call, Site site) {
        if (call.arguments().size() != 1) {
            throw new ScriptException(call.place(), name() + " takes one number, as in " + name() + "(AVG(temp))");
        }
        Expression value = site.bind(call.arguments().get(0));
        if (!value.type().isNumber()) {
            throw new ScriptException(
                    call.arguments().get(0).place(), name() + " takes a number, not a " + value.type());
        }
        return List.of(new Assignment(
                function(), new Expression.Marker(function(), List.of(value), Type.DOUBLE, call.place())));
    }
}
