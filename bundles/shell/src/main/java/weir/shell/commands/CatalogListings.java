package weir.shell.commands;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.engine.Defined;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** What exists, in aligned columns. */
final class CatalogListings {
    private static final int LONGEST_RAW = 80;

    private CatalogListings() {}

    static String queries(List<Query> queries) {
        return TextTable.of(
                List.of("query", "state", "reads", "sink", "reason"),
                queries.stream().map(CatalogListings::row).toList());
    }

    /** The plug-ins that every word fits. One that is asked for by name comes with its parameters. */
    static String plugins(List<Engine.Installed> plugins, List<String> words) {
        List<Engine.Installed> chosen = plugins;
        for (String word : words) {
            List<String> valid = chosen.stream().flatMap(CatalogListings::words).toList();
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
        return TextTable.of(
                        List.of("kind", "name", "bundle", "help"),
                        chosen.stream().map(CatalogListings::row).toList())
                + (parameters.isEmpty()
                        ? ""
                        : "\n" + TextTable.of(List.of("parameter", "takes", "default", "help"), parameters));
    }

    private static Stream<String> words(Engine.Installed plugin) {
        return Stream.of(plugin.extensionPoint(), plugin.description().name());
    }

    static String catalog(List<Defined> catalog, List<Job.Intake> intakes, List<Query> queries) {
        List<Query> running = queries.stream()
                .filter(query -> !query.status().state().isFinal())
                .toList();
        return TextTable.of(
                List.of("name", "kind", "transport", "bundle", "declared", "queries", "status"),
                catalog.stream()
                        .map(entry -> {
                            long users = running.stream()
                                    .filter(query -> Stream.concat(query.inputs().stream(), query.sink().stream())
                                            .anyMatch(entry.name()::equalsIgnoreCase))
                                    .count();
                            Optional<Job.Intake> intake = intakes.stream()
                                    .filter(each -> each.live() && each.name().equalsIgnoreCase(entry.name()))
                                    .findFirst();
                            return List.of(
                                    entry.name(),
                                    entry.kind(),
                                    entry.transport(),
                                    entry.bundle(),
                                    entry.declarations().stream()
                                            .map(declared ->
                                                    declared.kind().text().toLowerCase(Locale.ROOT))
                                            .distinct()
                                            .collect(Collectors.joining(", ")),
                                    entry.transport().isEmpty() ? "" : Long.toString(users),
                                    users == 0
                                            ? ""
                                            : intake.map(live ->
                                                            live.trouble().isEmpty() ? "connected" : live.trouble())
                                                    .orElse("in use"));
                        })
                        .toList());
    }

    static String figures(List<Job.Intake> intakes, List<Query> queries) {
        return TextTable.of(
                        List.of("input", "read", "dropped"),
                        intakes.stream()
                                .map(intake ->
                                        List.of(intake.name(), counted(intake.read()), byReason(intake.losses())))
                                .toList())
                + "\n"
                + TextTable.of(
                        List.of(
                                "query",
                                "state",
                                "rows",
                                "dropped",
                                "held",
                                "backlog",
                                "rate",
                                "latency",
                                "shed",
                                "delivered",
                                "utility"),
                        queries.stream()
                                .map(query -> {
                                    Query.Figures figures = query.figures();
                                    Query.Load load = figures.load();
                                    return List.of(
                                            query.name(),
                                            TextTable.word(query.status().state()),
                                            counted(figures.rows()),
                                            byReason(query.dropped().losses()),
                                            kilobytes(figures.stateBytes()),
                                            kilobytes(figures.backlogBytes()),
                                            counted(Math.round(load.rowsPerSecond())) + "/s",
                                            counted(Math.round(load.latencyMillis())) + " ms",
                                            counted(load.shed()),
                                            Math.round(100 * load.delivered()) + "%",
                                            String.format(Locale.ROOT, "%.2f", load.utility())
                                                    + (load.met() == null ? "" : load.met() ? " (met)" : " (not met)"));
                                })
                                .toList());
    }

    private static String byReason(List<Job.Tally> losses) {
        return losses.stream()
                .map(tally -> counted(tally.count()) + " "
                        + TextTable.word(tally.first().reason()))
                .reduce((some, more) -> some + ", " + more)
                .orElse("0");
    }

    static String dropped(String name, List<Loss> latest) {
        return latest.isEmpty()
                ? name + " has dropped nothing\n"
                : TextTable.of(
                        List.of("reason", "position", "raw", "detail"),
                        latest.stream()
                                .map(loss -> List.of(
                                        TextTable.word(loss.reason()),
                                        Long.toString(loss.position()),
                                        loss.raw().length() > LONGEST_RAW
                                                ? loss.raw().substring(0, LONGEST_RAW) + "…"
                                                : loss.raw(),
                                        loss.detail()))
                                .toList());
    }

    private static String counted(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private static String kilobytes(long bytes) {
        return counted((bytes + 1023) / 1024) + " KB";
    }

    private static List<String> row(Query query) {
        Query.Status status = query.status();
        return List.of(
                query.name(),
                TextTable.word(status.state()),
                String.join(", ", query.inputs()),
                query.sink().orElse(""),
                status.reason());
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
                parameter.choices().isEmpty()
                        ? TextTable.word(parameter.kind())
                        : String.join("|", parameter.choices()),
                parameter.required() ? "(required)" : Objects.toString(parameter.fallback(), ""),
                parameter.help());
    }
}
