package weir.formats.row;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.api.problem.Warnings;
import weir.api.syntax.ColumnDefinition;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.chunk.ParallelReadOptions;
import weir.formats.text.TextBuffer;
import weir.formats.text.TextDecodingOptions;
import weir.formats.value.SourceValueNotations;

/** The decoder of any format that can cut a text into {@link TextRowIterator}. */
public final class TextFormatDecoder implements Decoder {
    /** The options that every such format takes. */
    public static final List<Parameter> OPTIONS = List.of(
            TextDecodingOptions.ENCODING,
            SourceValueNotations.DECIMAL,
            SourceValueNotations.THOUSANDS,
            SourceValueNotations.NULLS);

    private final List<ColumnDefinition.Read> columns;
    private final TextRowIterator.RowFinder finder;
    private final TextDecodingOptions textOptions;
    private final SourceValueNotations notations;
    private final Warnings warnings;
    private final @Nullable ParallelReadOptions options;
    private final Map<OpenAmbiguity, Optional<NumberOrDateConvention>> familyAnswers = new ConcurrentHashMap<>();

    private record OpenAmbiguity(int column, NumberOrDateConvention either) {}

    public TextFormatDecoder(Endpoint endpoint, List<ColumnDefinition.Read> columns, TextRowIterator.RowFinder finder) {
        this(endpoint, columns, finder, null);
    }

    /** @param options null to read every input row by row */
    public TextFormatDecoder(
            Endpoint endpoint,
            List<ColumnDefinition.Read> columns,
            TextRowIterator.RowFinder finder,
            @Nullable ParallelReadOptions options) {
        this.options = options;
        this.columns = List.copyOf(columns);
        this.finder = finder;
        textOptions = TextDecodingOptions.of(endpoint);
        notations = new SourceValueNotations(endpoint, this.columns);
        warnings = endpoint.warnings();
    }

    @Override
    public Cursor open(Input input) throws IOException {
        TextBuffer text = textOptions.open(input);
        try {
            return new TextRowDecodingCursor(this, input, text, finder.in(text, input, warnings));
        } catch (IOException | RuntimeException failure) {
            text.close();
            throw failure;
        }
    }

    List<ColumnDefinition.Read> columns() {
        return columns;
    }

    @Nullable
    ParallelReadOptions options() {
        return options;
    }

    SourceValueNotations notations() {
        return notations;
    }

    AmbiguousValueLookahead lookahead(Input input) {
        return new AmbiguousValueLookahead(input, textOptions, finder, detectors());
    }

    private List<List<CellConventionDetector>> detectors() {
        return IntStream.range(0, columns.size()).mapToObj(notations::detectors).toList();
    }

    /** The convention on which all inputs of a family agree that prove one. */
    @Nullable
    NumberOrDateConvention conventionOf(List<Input> family, int column, NumberOrDateConvention either) {
        return familyAnswers
                .computeIfAbsent(new OpenAmbiguity(column, either), question -> {
                    Set<NumberOrDateConvention> proven = EnumSet.noneOf(NumberOrDateConvention.class);
                    List<List<CellConventionDetector>> shared = detectors();
                    for (Input member : family) {
                        try (AmbiguousValueLookahead lookahead =
                                new AmbiguousValueLookahead(member, textOptions, finder, shared)) {
                            Optional.ofNullable(lookahead.find(column, either, true))
                                    .ifPresent(proven::add);
                        }
                    }
                    return proven.size() == 1 ? proven.stream().findFirst() : Optional.empty();
                })
                .orElse(null);
    }
}
