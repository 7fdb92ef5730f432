package weir.engine.fakes;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Type;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.From;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.engine.planner.catalog.SubmittedScript;

/** A language with no grammar: its scripts are trees that a test has built. */
public final class PrebuiltSyntaxTreeLanguage implements Language {
    private final Map<String, List<Statement>> scripts = new HashMap<>();

    public SubmittedScript script(String name, Statement... statements) {
        String text = Arrays.toString(statements);
        scripts.put(text, List.of(statements));
        return new SubmittedScript(new Script(name, text, Path.of("").toAbsolutePath()), Map.of());
    }

    @Override
    public Description describe() {
        return Description.of("cql", "Gives prepared trees.");
    }

    @Override
    public List<Statement> parse(Script script, Options settings) {
        return requireNonNull(scripts.get(script.text()));
    }

    @Override
    public Term parseExpression(String text, Place start, Options settings) {
        return new Term.Reference(null, new Name(text, start));
    }

    /** Its place has the name for a file, so that a test can tell which name an error points at. */
    public static Name name(String text) {
        return new Name(text, new Place(text, 1, 1, ""));
    }

    /** @param pairs keys and values in turn */
    public static Options options(String... pairs) {
        var values = new HashMap<String, String>();
        for (int index = 0; index < pairs.length; index += 2) {
            values.put(pairs[index], pairs[index + 1]);
        }
        return Options.of(values);
    }

    public static ColumnDefinition.Read column(String name, Type type) {
        return new ColumnDefinition.Read(name(name), type, false, List.of(), null, false);
    }

    /** A stream of {@link InMemoryListTransport}, ordered by its column t. */
    public static Statement stream(String name, String... options) {
        Options all = options(options)
                .with(options("transport", InMemoryListTransport.NAME).entries().get(0));
        return new Statement.CreateStream(
                name(name), true, List.copyOf(InMemoryListTransport.COLUMNS), name("t"), null, all);
    }

    public static Select select(String from, String... columns) {
        List<Select.Item> items = Arrays.stream(columns)
                .map(column -> new Select.Item(new Term.Reference(null, name(column)), null, column))
                .toList();
        return new Select.Block(
                Select.Yield.DEFAULT,
                false,
                items,
                new From.Named(name(from)),
                null,
                List.of(),
                null,
                null,
                Place.NOWHERE);
    }

    public static Statement view(String name, Select select) {
        return new Statement.CreateView(name(name), true, select);
    }

    public static Statement query(String name, Select select) {
        return new Statement.CreateQuery(name(name), false, null, select);
    }

    public static Statement set(String key, String value) {
        return new Statement.Setting(options(key, value).entries().get(0));
    }

    public static Statement declare(String kind, String on, String... options) {
        return new Statement.Declare(name(kind), false, name(on), List.of(), null, options(options));
    }
}
