package weir.engine.planner.catalog;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.api.syntax.Statement;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.support.script.SecretOptionValueFinder;

/**
 * A script as it was given to a session. A checkpoint keeps this in the place of its statements.
 *
 * @param inputs paths that replace those of its streams and tables
 * @param ofVersion1 whether version 1.0 stored it, so that it keeps the meaning that it had there
 */
public record SubmittedScript(Script script, Map<String, String> inputs, boolean ofVersion1) {
    private static final String PATH = "path";

    public SubmittedScript {
        inputs = Map.copyOf(inputs);
    }

    public SubmittedScript(Script script, Map<String, String> inputs) {
        this(script, inputs, false);
    }

    /** The known script with the same name, text and inputs, since one that is unchanged keeps its meaning; or else this. */
    public SubmittedScript asKnown(Stream<SubmittedScript> known) {
        return known.filter(other -> other.script.equals(script) && other.inputs.equals(inputs))
                .findFirst()
                .orElse(this);
    }

    /** The environment in which its statements are bound, given the one that another script's would have. */
    public QueryPlanningEnvironment adapt(QueryPlanningEnvironment environment) {
        return ofVersion1 ? environment.with(adapt(environment.settings())) : environment;
    }

    private Options adapt(Options settings) {
        return ofVersion1
                ? settings.with(new Options.Entry(
                        PlanVersionSetting.STORED_BY_VERSION_1.name(), Place.NOWHERE, "true", Place.NOWHERE))
                : settings;
    }

    public List<Statement> statements(PluginRegistrySnapshot plugins, Options settings) {
        if (script.text().length() > settings.size(ScriptFile.MAX_SIZE)) {
            throw new ScriptException(
                    start(),
                    "the script is longer than max_script_size (" + settings.text(ScriptFile.MAX_SIZE)
                            + "); split it, or raise that with --set");
        }
        try {
            return language(plugins).parse(script, adapt(settings)).stream()
                    .map(this::withInput)
                    .toList();
        } catch (ScriptException wrong) {
            var values = new SecretOptionValueFinder(script.text());
            throw new ScriptException(wrong.problems().stream()
                    .map(problem -> new Problem(problem.place(), values.hideIn(problem.message())))
                    .toList());
        }
    }

    Language language(PluginRegistrySnapshot plugins) {
        return plugins.find(
                        ExtensionPoint.LANGUAGE,
                        script.name().substring(script.name().lastIndexOf('.') + 1))
                .orElseGet(() -> plugins.required(ExtensionPoint.LANGUAGE, PluginBinderContext.CQL));
    }

    public Place start() {
        return new Place(script.name(), 1, 1, "");
    }

    private Statement withInput(Statement statement) {
        if (statement instanceof Statement.CreateStream stream) {
            return new Statement.CreateStream(
                    stream.name(),
                    stream.replace(),
                    stream.columns(),
                    stream.key(),
                    stream.orderBy(),
                    stream.slack(),
                    stream.late(),
                    withInput(stream.name(), stream.options()));
        }
        return statement instanceof Statement.CreateTable table
                ? new Statement.CreateTable(
                        table.name(),
                        table.replace(),
                        table.columns(),
                        table.key(),
                        withInput(table.name(), table.options()))
                : statement;
    }

    private Options withInput(Name name, Options options) {
        return inputs.entrySet().stream()
                .filter(input -> name.is(input.getKey()))
                .findFirst()
                .map(input -> options.with(new Options.Entry(PATH, options.place(), input.getValue(), options.place())))
                .orElse(options);
    }
}
