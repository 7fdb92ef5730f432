package weir.engine.catalog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.state.StateReader;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.api.syntax.Statement;
import weir.engine.io.SourceDefinition;
import weir.engine.plan.PlanBytes;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Environment;
import weir.engine.plugins.Settings;
import weir.engine.stats.StatsKind;
import weir.engine.store.Sections;

/** Reads what a {@link CatalogWriter} wrote. */
final class CatalogReader {
    /** What was let in once is let in again. */
    private static final Options NO_LIMITS =
            Options.of(Map.of(ScriptFile.MAX_SIZE.name(), "2 GB", Language.MAX_NESTING.name(), "1000000"));

    private final StateReader in;
    private final Path home;
    private final Options defaults;
    private final Environment base;
    private final List<Parsed> scripts = new ArrayList<>();

    private record Parsed(Submission submission, List<Statement> statements) {}

    CatalogReader(StateReader in, Path home, Options defaults, Environment base) {
        this.in = in;
        this.home = home;
        this.defaults = defaults;
        this.base = base;
    }

    StoredCatalog read() {
        Catalog catalog = readCatalog();
        Sections.readList(in, this::readScript).forEach(script -> catalog.noteDeployed(script.submission));
        return new StoredCatalog(catalog, Sections.readList(in, this::readQuery));
    }

    private Catalog readCatalog() {
        var catalog = new Catalog(defaults);
        for (Written<?> set : Sections.readList(in, this::readWritten)) {
            catalog.set(set.as(Statement.Setting.class), base);
        }
        for (int left = in.readInt(); left > 0; left--) {
            String kind = in.readString();
            Written<?> written = readWritten();
            catalog.put(new Catalog.Definition(
                    kind,
                    nameIn(written.statement()),
                    written,
                    Sections.readList(in, () -> readWritten().as(Statement.Declare.class))));
        }
        return catalog;
    }

    private StoredCatalog.Planned readQuery() {
        Written<Statement.CreateQuery> written = readWritten().as(Statement.CreateQuery.class);
        Catalog then = readCatalog();
        Environment environment = inZone(base.under(then.settings()), in.readString());
        Name sink = written.statement().sink();
        var query = new PlannedQuery(
                in.readString(),
                in.readBoolean(),
                PlanBytes.read(in.readBytes())
                        .transform(step -> step.is(Scan.KIND) && !StatsKind.isScan(step)
                                ? withOptions(step, then, environment)
                                : step),
                Sections.readList(in, in::readString),
                in.readBoolean(),
                sink == null ? null : then.find(sink.text()).orElseThrow().asSink(environment),
                environment);
        return new StoredCatalog.Planned(query, new Recipe(written, then));
    }

    /** Its open windows were laid out in that zone, whatever is set now. */
    private static Environment inZone(Environment environment, String zone) {
        return environment.zone().getId().equals(zone)
                ? environment
                : environment.with(environment
                        .settings()
                        .with(new Options.Entry(Settings.TIME_ZONE.name(), Place.NOWHERE, zone, Place.NOWHERE)));
    }

    private static Plan withOptions(Plan scan, Catalog catalog, Environment environment) {
        Catalog.Definition definition = catalog.find(Scan.of(scan).name()).orElseThrow();
        return SourceDefinition.withOptions(
                scan,
                Variables.fill(definition.options().orElseThrow(), environment.settings()),
                definition.written().folder());
    }

    private Parsed readScript() {
        int number = in.readInt();
        if (number == scripts.size()) {
            var script = new Script(readPath(), in.readString(), Path.of(readPath()));
            var inputs = new HashMap<String, String>();
            for (int left = in.readInt(); left > 0; left--) {
                inputs.put(in.readString(), readPath());
            }
            var submission = new Submission(script, inputs);
            scripts.add(new Parsed(submission, submission.statements(base.plugins(), NO_LIMITS)));
        }
        return scripts.get(number);
    }

    private Written<?> readWritten() {
        Parsed parsed = readScript();
        int index = in.readInt();
        return new Written<>(parsed.statements.get(index), parsed.submission, index);
    }

    private String readPath() {
        return in.readBoolean() ? home.resolve(in.readString()).toString() : in.readString();
    }

    private static Name nameIn(Statement definition) {
        if (definition instanceof Statement.CreateStream stream) {
            return stream.name();
        }
        if (definition instanceof Statement.CreateTable table) {
            return table.name();
        }
        return definition instanceof Statement.CreateView view
                ? view.name()
                : ((Statement.CreateSink) definition).name();
    }
}
