package weir.engine.planner.catalog;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.plugin.Options;
import weir.api.state.StateWriter;
import weir.engine.planner.plan.PlanCodec;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.source.SourceDefinition;
import weir.engine.runtime.stats.StatsKind;
import weir.engine.runtime.store.ChecksummedSections;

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
        ChecksummedSections.writeList(out, stored.catalog().deployed(), this::write);
        ChecksummedSections.writeList(out, stored.queries(), plan -> write(plan.query(), plan.queryDefinition()));
        writeIsolated(stored.catalog(), Stream.of());
        stored.queries()
                .forEach(plan -> writeIsolated(
                        plan.queryDefinition().definitions(),
                        Stream.of(plan.queryDefinition().written())));
        return out.toBytes();
    }

    private void writeIsolated(Catalog catalog, Stream<SourcedStatement<?>> query) {
        ChecksummedSections.writeList(
                out,
                Stream.concat(catalog.written(), query)
                        .map(SourcedStatement::from)
                        .distinct()
                        .filter(catalog::isIsolated)
                        .toList(),
                this::write);
    }

    private void write(Catalog catalog) {
        ChecksummedSections.writeList(out, catalog.sets(), this::write);
        ChecksummedSections.writeList(out, catalog.definitions(), definition -> {
            out.writeString(definition.kind());
            write(definition.written());
            ChecksummedSections.writeList(out, definition.declarations(), this::write);
        });
    }

    private void write(PlannedQuery query, QueryDefinition queryDefinition) {
        write(queryDefinition.written());
        write(queryDefinition.definitions());
        out.writeString(query.environment().zone().getId());
        out.writeString(query.name());
        out.writeBoolean(query.named());
        out.writeBytes(PlanCodec.write(query.plan()
                .transform(step -> step.is(Scan.KIND) && !StatsKind.isScan(step)
                        ? SourceDefinition.withOptions(step, Options.NONE, Path.of(""))
                        : step)));
        ChecksummedSections.writeList(out, query.rewrites(), out::writeString);
        out.writeBoolean(query.revises());
    }

    private void write(SourcedStatement<?> written) {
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
            ChecksummedSections.writeList(out, new TreeMap<>(from.inputs()).entrySet(), input -> {
                out.writeString(input.getKey());
                writePath(input.getValue());
            });
        }
    }

    private void writePath(String path) {
        boolean below = (path + File.separator).startsWith(home + File.separator);
        out.writeBoolean(below);
        out.writeString(below ? home.relativize(Path.of(path)).toString() : path);
    }
}
