package weir.engine.planner.catalog;

import java.util.ArrayList;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Fills in {@code ${KEY}} in options, from the settings or else from the process's environment. */
public final class OptionVariableSubstitution {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}");

    private OptionVariableSubstitution() {}

    public static boolean isUsedIn(String text, String key) {
        return VARIABLE.matcher(text)
                .results()
                .anyMatch(variable -> variable.group(1).equalsIgnoreCase(key));
    }

    /** It also refuses a key that is given twice. Every option passes here, so this is where the session learns its secrets. */
    public static Options fill(Options options, QueryPlanningEnvironment environment) {
        var entries = new ArrayList<Options.Entry>();
        for (Options.Entry entry : options.entries()) {
            if (entries.stream().anyMatch(earlier -> earlier.key().equalsIgnoreCase(entry.key()))) {
                throw new ScriptException(
                        entry.keyPlace(), "the option " + entry.key() + " is given twice; leave one out");
            }
            String value = VARIABLE.matcher(entry.value())
                    .replaceAll(variable ->
                            Matcher.quoteReplacement(valueOf(variable.group(1), environment, entry.valuePlace())));
            entries.add(new Options.Entry(entry.key(), entry.keyPlace(), value, entry.valuePlace()));
        }
        entries.forEach(environment.secrets()::learn);
        return new Options(entries, options.place());
    }

    private static String valueOf(String key, QueryPlanningEnvironment environment, Place place) {
        String value = environment
                .settings()
                .find(key)
                .map(Options.Entry::value)
                .or(() -> Optional.ofNullable(System.getenv(key)))
                .orElseThrow(() -> new ScriptException(
                        place,
                        "${" + key + "} has no value; give one with --set " + key + "=VALUE, or in the environment"));
        environment.secrets().learnVariable(key, value, place);
        return value;
    }
}
