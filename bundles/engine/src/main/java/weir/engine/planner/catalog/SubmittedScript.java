package weir.engine.planner.catalog;

import java.util.List;
import java.util.Map;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.api.syntax.Statement;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.support.script.SecretOptionValueFinder;

/**
 * A script as it was given to a session. A checkpoint keeps this in the place of its statements.
 *
 * @param inputs paths that replace those of its streams and tables
 */
public record SubmittedScript(Script script, Map<String, String> inputs) {
    private static final String PATH = "path";

    public SubmittedScript {
        inputs = Map.copyOf(inputs);
    }

    public List<Statement> statements(PluginRegistrySnapshot plugins, Options settings) {
        if (script.text().length() > settings.size(ScriptFile.MAX_SIZE)) {
            throw new ScriptException(
                    start(),
                    "the script is longer than max_script_size (" + settings.text(ScriptFile.MAX_SIZE)
                            + "); split it, or raise that with --set");
        }
        try {
            return language(plugins).parse(script, settings).stream()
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
