package weir.formats.value;

import java.util.List;
import java.util.Optional;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Language;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.ColumnReaderContext;
import weir.formats.time.AutoDetectedTimeFormat;
import weir.formats.time.LocalTimeResolver;
import weir.formats.time.TimeFormat;

/** How the columns of one source are written, as far as its declaration says. */
public final class SourceValueNotations {
    public static final Parameter DECIMAL =
            Parameter.optional("decimal", Parameter.Kind.TEXT, "the decimal mark: '.' or ','");
    public static final Parameter THOUSANDS =
            Parameter.optional("thousands", Parameter.Kind.TEXT, "the mark that groups digits, or '' for none");
    public static final Parameter NULLS = Parameter.optional(
            "nulls", Parameter.Kind.TEXT, "the values that stand for NULL, with commas between them");

    /** The heap that the dictionaries of one input share, in bytes. */
    private static final long DICTIONARY_BUDGET = 24 << 20;

    private final Endpoint endpoint;
    private final List<ColumnDefinition.Read> columns;
    private final List<Optional<TimeFormat>> formats;
    private final NumberSeparators marks;
    private final NullMarkers nulls;

    /** @throws ScriptException if an option or a FORMAT is wrong */
    public SourceValueNotations(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        this.endpoint = endpoint;
        this.columns = columns;
        formats = columns.stream().map(TimeFormat::declaredFor).toList();
        marks = NumberSeparators.of(endpoint.options());
        nulls = new NullMarkers(endpoint.options().list(NULLS));
    }

    public ColumnReader reader(int column, ColumnReaderContext context) {
        Type type = columns.get(column).type();
        return type == Type.STRING
                ? new StringColumnReader(context::unescape, nulls, DICTIONARY_BUDGET / stringColumns())
                : new NonStringColumnReader(type, notation(type, marks, column, context), nulls);
    }

    private ValueNotation notation(Type type, NumberSeparators separators, int column, ColumnReaderContext context) {
        return switch (type.kind()) {
            case STRING -> throw new IllegalArgumentException("a text has no notation");
            case BOOLEAN -> new BooleanNotation();
            case BIGINT, DOUBLE, DECIMAL -> new NumberNotation(type, separators, nulls, context, endpoint.warnings());
            case TIMESTAMP -> timeNotation(column, context);
            case INTERVAL -> new IntervalNotation();
            case BYTES -> new BytesNotation();
            case ARRAY, ROW, MAP ->
                new NestedValueNotation(
                        type,
                        (int) Math.min(Integer.MAX_VALUE, endpoint.settings().integer(Language.MAX_NESTING)),
                        part -> notation(part, NumberSeparators.OF_JSON, column, context));
        };
    }

    public List<CellConventionDetector> detectors(int column) {
        Type type = columns.get(column).type();
        if (type.isNumber()) {
            var parser = new NumberTextParser();
            return List.of(cell -> nulls.lists(cell) ? null : parser.provenBy(cell));
        }
        return type == Type.TIMESTAMP && formats.get(column).isEmpty() ? AutoDetectedTimeFormat.detectors() : List.of();
    }

    private long stringColumns() {
        return columns.stream().filter(column -> column.type() == Type.STRING).count();
    }

    private ValueNotation timeNotation(int column, ColumnReaderContext context) {
        var clock = new LocalTimeResolver(endpoint.zone());
        TimeFormat format =
                formats.get(column).orElseGet(() -> new AutoDetectedTimeFormat(context, endpoint.warnings()));
        return new TimeNotation(format, clock, columns.get(column).date());
    }
}
