package weir.functions.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.bind.Macro;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;

/**
 * CONCAT and CONCAT_WS. No signature can say "any number of values, each of any type", so they are macros that cast each
 * value to text.
 */
public enum ConcatFunctions implements Macro {
    CONCAT("The values that are not NULL, joined as text."),
    CONCAT_WS("The values after the first that are not NULL, joined as text with the first between them.");

    private final String help;

    ConcatFunctions(String help) {
        this.help = help;
    }

    @Override
    public Description describe() {
        return Description.of(name().toLowerCase(Locale.ROOT), help);
    }

    @Override
    public List<Assignment> expand(Term.Call call, Macro.Site site) {
        var texts = new ArrayList<Term>();
        if (this == CONCAT) {
            texts.add(new Term.Literal("", call.place()));
        }
        call.arguments().forEach(value -> texts.add(new Term.Cast(value, Type.STRING, value.place())));
        if (texts.size() < 2 || call.distinct() || call.filter() != null || call.over() != null) {
            throw new ScriptException(
                    call.place(),
                    name() + " takes " + (this == CONCAT ? "" : "a separator and ")
                            + "at least one value, and no DISTINCT, FILTER or OVER; STRING_AGG joins the values of many rows");
        }
        Term joined = Term.Call.of(TextLengtheningFunctions.JOIN_TEXTS, call.place(), texts.toArray(Term[]::new));
        return List.of(new Assignment(describe().name(), site.bind(joined)));
    }
}
