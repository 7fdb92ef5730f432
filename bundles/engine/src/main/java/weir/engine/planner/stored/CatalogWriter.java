package weir.engine.planner.stored;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.state.StateWriter;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plan.PlannedQuery;

/** Writes a {@link StoredCatalog}. A script is written where it is first met, and from then on named by its number. */
final class CatalogWriter {
    private final StateWriter out = new StateWriter();
    private final Map<SubmittedScript, Integer> numbers = new HashMap<>();
    private final Path home;

    CatalogWriter(Path home) {
        this.home = home;
    }

    byte[] write(StoredCatalog stored) {
        write(stored.catalog());
        out.writeList(stored.catalog().deployed(), this::write);
        out.writeList(stored.queries(), plan -> write(plan.query(), plan.queryDefinition()));
        writeIsolated(stored.catalog(), Stream.of());
        stored.queries()
                .forEach(plan -> writeIsolated(
                        plan.queryDefinition().definitions(),
                        Stream.of(plan.queryDefinition().written())));
        return out.toBytes();
    }

    private void writeIsolated(Catalog catalog, Stream<StatementWithOrigin<?>> query) {
        out.writeList(
                Stream.concat(catalog.written(), query)
                        .map(StatementWithOrigin::from)
                        .distinct()
                        .filter(catalog::isIsolated)
                        .toList(),
                this::write);
    }

    private void write(Catalog catalog) {
        out.writeList(catalog.sets(), this::write);
        out.writeList(catalog.entries(), definition -> {
            out.writeString(definition.kind());
            write(definition.written());
            out.writeList(definition.declarations(), this::write);
        });
    }

    private void write(PlannedQuery query, QueryDefinition queryDefinition) {
        write(queryDefinition.written());
        write(queryDefinition.definitions());
        out.writeString(query.environment().zone().getId());
        out.writeString(query.name());
        out.writeBoolean(query.named());
        out.writeBytes(PlanCodec.write(query.plan()
                .transform(step -> isDefinedIn(queryDefinition.definitions(), step)
                        ? SourceDefinition.withOptions(step, Options.NONE, Path.of(""))
                        : step)));
        out.writeList(query.rewrites(), out::writeString);
        out.writeBoolean(query.revises());
    }

    private void write(StatementWithOrigin<?> written) {
        write(written.from());
        out.writeInt(written.index());
    }

    private void write(SubmittedScript from) {
        Integer number = numbers.putIfAbsent(from, numbers.size());
        out.writeInt(number == null ? numbers.size() - 1 : number);
        if (number == null) {
            writePath(from.script().name());
            out.writeString(from.script().text());
            writePath(from.script().folder().toAbsolutePath().normalize().toString());
            out.writeList(new TreeMap<>(from.inputs()).entrySet(), input -> {
                out.writeString(input.getKey());
                writePath(input.getValue());
            });
            out.writeBoolean(from.ofVersion1());
        }
    }

    private void writePath(String path) {
        boolean below = (path + File.separator).startsWith(home + File.separator);
        out.writeBoolean(below);
        out.writeString(below ? home.relativize(Path.of(path)).toString() : path);
    }

    /** Whether a step reads a stream or a table of the catalog, and so has its options from there. A plug-in may plan a scan of its own. */
    static boolean isDefinedIn(Catalog catalog, Plan step) {
        return step.is(Scan.KIND)
                && catalog.find(Scan.of(step).name())
                        .filter(Catalog.CatalogEntry::isSource)
                        .isPresent();
    }
}
