package weir.engine.planner.plugins;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Expression;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;

/** The functions and aggregates that scripts have defined, as one statement sees them. */
public final class ScriptFunctions {
    public static final ScriptFunctions NONE = new ScriptFunctions(Map.of());

    /**
     * One of them.
     *
     * @param statement a CREATE FUNCTION or a CREATE AGGREGATE
     * @param zone that of the script which defined it
     * @param broken whether an error in it has been reported already
     */
    public record ScriptFunction(Name name, Statement statement, ZoneId zone, boolean broken) {}

    private final Map<String, ScriptFunction> byName;
    private final List<ScriptFunction> underway;
    private final @Nullable Map<List<Object>, Expression> bodies;

    /** @param byName by names in lower case */
    public ScriptFunctions(Map<String, ScriptFunction> byName) {
        this(byName, List.of(), null);
    }

    private ScriptFunctions(
            Map<String, ScriptFunction> byName,
            List<ScriptFunction> underway,
            @Nullable Map<List<Object>, Expression> bodies) {
        this.byName = byName;
        this.underway = underway;
        this.bodies = bodies;
    }

    public Optional<ScriptFunction> find(Name name) {
        return byName.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(byName.get(name.text().toLowerCase(Locale.ROOT)));
    }

    public Set<String> names() {
        return byName.keySet();
    }

    /** Those whose bodies are being bound, the outermost first. */
    public List<Name> underway() {
        return underway.stream().map(ScriptFunction::name).toList();
    }

    /** The same, as the body of one of them sees them. */
    public ScriptFunctions within(ScriptFunction function) {
        return new ScriptFunctions(
                byName,
                Stream.concat(underway.stream(), Stream.of(function)).toList(),
                bodies == null ? new HashMap<>() : bodies);
    }

    /** Binds a body only once within another's, or functions that each call the last twice would take exponential time. */
    public Expression body(List<Object> key, Supplier<Expression> binding) {
        Expression body = bodies == null ? null : bodies.get(key);
        if (body == null) {
            body = binding.get();
            if (bodies != null) {
                bodies.put(key, body);
            }
        }
        return body;
    }
}
