package weir.engine.planner.endpoint;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Source;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Where the rows of a stream or a table come from, in a form that a {@link Scan} can hold. */
public record SourceDefinition(
        String name,
        List<ColumnDefinition.Read> read,
        List<Assignment> computed,
        @Nullable Expression heartbeat,
        Options options,
        Path folder) {
    public static SourceDefinition of(Scan scan) {
        Parameters source = scan.source();

        List<ColumnDefinition.Read> read = source.list("read", Parameters.class).stream()
                .map(column -> new ColumnDefinition.Read(
                        new Name(column.text("name"), Place.NOWHERE),
                        Type.valueOf(column.text("type")),
                        column.flag("date"),
                        column.list("from", String.class),
                        column.find("format", String.class).orElse(null),
                        column.flag("metadata"),
                        column.find("not_null", Boolean.class).isPresent()))
                .toList();
        return new SourceDefinition(
                scan.name(),
                read,
                source.list("computed", Assignment.class),
                source.find("heartbeat", Expression.class).orElse(null),
                optionsOf(source.get("options", Parameters.class)),
                Path.of(source.text("folder")));
    }

    /** A scan's step with other options, and another folder for its paths. */
    public static Plan withOptions(Plan step, Options options, Path folder) {
        Parameters source =
                Scan.of(step).source().with("options", textsOf(options)).with("folder", folder.toString());
        return step.withParameters(step.parameters().with("source", source));
    }

    /** Options as a plan holds them. */
    public static Parameters textsOf(Options options) {
        Parameters texts = Parameters.NONE;
        for (var option : options.toMap().entrySet()) {
            texts = texts.with(option.getKey(), option.getValue());
        }
        return texts;
    }

    /** The reverse of {@link #textsOf}. */
    public static Options optionsOf(Parameters texts) {
        return Options.of(texts.asMap().keySet().stream().collect(Collectors.toMap(key -> key, texts::text)));
    }

    public Parameters parameters() {
        List<Parameters> columns = read.stream()
                .map(column -> Parameters.NONE
                        .with("name", column.name().text())
                        .with("type", column.type().name())
                        .with("date", column.date())
                        .with("from", column.from())
                        .with("format", column.format())
                        .with("metadata", column.metadata())
                        // Absent unless it is set, so that the steps of stored plans keep their ids.
                        .with("not_null", column.notNull() ? Boolean.TRUE : null))
                .toList();
        return Parameters.NONE
                .with("read", columns)
                .with("computed", computed)
                .with("heartbeat", heartbeat)
                .with("options", textsOf(options))
                .with("folder", folder.toString());
    }

    /** The columns that are read, then those that are computed. */
    public Schema schema() {
        return new Schema(Stream.concat(
                        read.stream().map(column -> new Field(column.name().text(), column.type())),
                        computed.stream().map(Assignment::field))
                .toList());
    }

    public SourceDefinition plus(Assignment column) {
        return new SourceDefinition(
                name, read, Stream.concat(computed.stream(), Stream.of(column)).toList(), heartbeat, options, folder);
    }

    public SourceDefinition withHeartbeat(Expression condition) {
        return new SourceDefinition(name, read, computed, condition, options, folder);
    }

    public String transport() {
        return DeclaredSourceOrSink.transportIn(options);
    }

    /** Checks the options, and gives a source that can say whether it is finite and partitioned. */
    public Source check(QueryPlanningEnvironment environment, boolean table) {
        return create(new OptionCheckingEndpoint(environment, name, options, folder), table);
    }

    /** Checks the options and makes the source, which touches nothing until it is opened. */
    public Source create(DeclaredSourceOrSink endpoint, boolean table) {
        endpoint.setTable(table);
        return endpoint.connect(table ? IntakeOptions.OF_TABLES : IntakeOptions.OF_STREAMS, transport -> {
            Source source = transport.source(endpoint, read);
            if (!endpoint.usesFormat()) {
                BasicTypeConversion.requireReadable("the " + transport() + " transport", transport::takes, read);
            }
            return source;
        });
    }
}
