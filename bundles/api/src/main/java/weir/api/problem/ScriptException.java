package weir.api.problem;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A script, an ontology or a call is wrong, as can be told without reading a row. */
public final class ScriptException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    public ScriptException(Place place, String message) {
        this(List.of(new Problem(place, message)));
    }

    public ScriptException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
        this.problems = List.copyOf(problems);
    }

    /** Says that there is no such thing ({@code what} is "column", say), and suggests the nearest valid name. */
    public static ScriptException unknown(Place place, String what, String name, Collection<String> valid) {
        return new ScriptException(place, "unknown " + what + " '" + name + "'" + NameSuggestion.of(name, valid));
    }

    public List<Problem> problems() {
        return problems;
    }
}
