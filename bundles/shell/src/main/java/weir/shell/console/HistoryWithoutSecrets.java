package weir.shell.console;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;
import weir.api.engine.Engine;
import weir.support.script.SecretOptionValueFinder;

/** Leaves out each line that may hold a secret: one with a telling word, a URL, a variable's value, or an option that no plug-in has. */
final class HistoryWithoutSecrets extends DefaultHistory {
    private static final Pattern TELLING =
            Pattern.compile("(?i)passw|pwd|secret|token|jaas|authoriz|bearer|header\\.|kafka\\.|://|jdbc:");
    private static final Set<String> OF_THE_ENGINE = Set.of("transport", "format", "time_zone");

    private final Supplier<List<Engine.Installed>> plugins;

    HistoryWithoutSecrets(Supplier<List<Engine.Installed>> plugins) {
        this.plugins = plugins;
    }

    @Override
    public void add(Instant time, String line) {
        if (!mayHoldSecret(line)) {
            super.add(time, line);
        }
    }

    boolean mayHoldSecret(String line) {
        // The CQL may stand in Gogo's double quotes, or go on from the line before.
        String statement = line.replaceFirst("^\\s*(weir:)?cql\\s+[\"']", "").replaceFirst("^\\s*[(,]", "");
        boolean opensWithOption = statement.matches("(?s)\\s*[\\w.'-]+\\s*=.*");
        return TELLING.matcher(line).find()
                || !new SecretOptionValueFinder((opensWithOption ? "WITH (" : "") + statement)
                        .keys().stream().allMatch(this::isKnown);
    }

    private boolean isKnown(String key) {
        return OF_THE_ENGINE.contains(key)
                || plugins.get().stream()
                        .flatMap(plugin -> plugin.description().parameters().stream())
                        .anyMatch(parameter -> parameter.matches(key));
    }
}
