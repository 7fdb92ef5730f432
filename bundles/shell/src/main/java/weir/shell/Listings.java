package weir.shell;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** What exists, in aligned columns. */
final class Listings {
    private Listings() {}

    static String queries(List<Query> queries) {
        return aligned(
                List.of("query", "state", "sink", "reason"),
                queries.stream().map(Listings::row).toList());
    }

    /** The plug-ins that every word fits. One that is asked for by name comes with its parameters. */
    static String plugins(List<Engine.Installed> plugins, List<String> words) {
        List<Engine.Installed> chosen = plugins;
        for (String word : words) {
            List<String> valid = chosen.stream().flatMap(Listings::words).toList();
            chosen = chosen.stream()
                    .filter(plugin -> words(plugin).anyMatch(word::equalsIgnoreCase))
                    .toList();
            if (chosen.isEmpty()) {
                throw ScriptException.unknown(Place.NOWHERE, "extension point or plug-in", word, valid);
            }
        }
        List<List<String>> parameters = chosen.stream()
                .map(Engine.Installed::description)
                .filter(description -> words.stream().anyMatch(description.name()::equalsIgnoreCase))
                .flatMap(description -> Stream.concat(
                        description.parameters().stream().map(parameter -> row("", parameter)),
                        description.settings().stream().map(setting -> row("SET ", setting))))
                .distinct()
                .toList();
        return aligned(
                        List.of("kind", "name", "bundle", "help"),
                        chosen.stream().map(Listings::row).toList())
                + (parameters.isEmpty()
                        ? ""
                        : "\n" + aligned(List.of("parameter", "takes", "default", "help"), parameters));
    }

    private static Stream<String> words(Engine.Installed plugin) {
        return Stream.of(plugin.extensionPoint(), plugin.description().name());
    }

    private static List<String> row(Query query) {
        Query.Status status = query.status();
        RunException failure = status.failure();
        return List.of(
                query.name(),
                lowerCase(status.state()),
                query.sink().orElse(""),
                failure == null ? "" : String.valueOf(failure.getMessage()).replaceAll("\\s+", " "));
    }

    private static List<String> row(Engine.Installed plugin) {
        return List.of(
                plugin.extensionPoint(),
                plugin.description().name(),
                plugin.bundle()
                        + (plugin.ranking() == 0 ? "" : " (ranking " + plugin.ranking() + ")")
                        + (plugin.outranked() ? " (outranked)" : ""),
                plugin.description().help());
    }

    private static List<String> row(String prefix, Parameter parameter) {
        return List.of(
                prefix + parameter.name(),
                parameter.choices().isEmpty() ? lowerCase(parameter.kind()) : String.join("|", parameter.choices()),
                parameter.required() ? "(required)" : Objects.toString(parameter.fallback(), ""),
                parameter.help());
    }

    private static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static String aligned(List<String> header, List<List<String>> body) {
        List<List<String>> rows =
                Stream.concat(Stream.of(header), body.stream()).toList();
        var widths = new int[header.size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            String line = IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining("  "));
            text.append(line.stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
