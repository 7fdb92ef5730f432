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
import weir.formats.chunk.Chunking;
import weir.formats.doubt.Convention;
import weir.formats.doubt.Witness;
import weir.formats.text.TextBuffer;
import weir.formats.text.TextOptions;
import weir.formats.value.Notations;

/** The decoder of any format that can cut a text into {@link Rows}. */
public final class RowDecoder implements Decoder {
    /** The options that every such format takes. */
    public static final List<Parameter> OPTIONS =
            List.of(TextOptions.ENCODING, Notations.DECIMAL, Notations.THOUSANDS, Notations.NULLS);

    private final List<ColumnDefinition.Read> columns;
    private final Rows.Finder finder;
    private final TextOptions textOptions;
    private final Notations notations;
    private final Warnings warnings;
    private final @Nullable Chunking chunking;
    private final Map<Question, Optional<Convention>> familyAnswers = new ConcurrentHashMap<>();

    private record Question(int column, Convention either) {}

    public RowDecoder(Endpoint endpoint, List<ColumnDefinition.Read> columns, Rows.Finder finder) {
        this(endpoint, columns, finder, null);
    }

    /** @param chunking null to read every input row by row */
    public RowDecoder(
            Endpoint endpoint, List<ColumnDefinition.Read> columns, Rows.Finder finder, @Nullable Chunking chunking) {
        this.chunking = chunking;
        this.columns = List.copyOf(columns);
        this.finder = finder;
        textOptions = TextOptions.of(endpoint);
        notations = new Notations(endpoint, this.columns);
        warnings = endpoint.warnings();
    }

    @Override
    public Cursor open(Input input) throws IOException {
        TextBuffer text = textOptions.open(input);
        try {
            return new RowCursor(this, input, text, finder.in(text, input, warnings));
        } catch (IOException | RuntimeException failure) {
            text.close();
            throw failure;
        }
    }

    List<ColumnDefinition.Read> columns() {
        return columns;
    }

    @Nullable
    Chunking chunking() {
        return chunking;
    }

    Notations notations() {
        return notations;
    }

    Survey survey(Input input) {
        return new Survey(input, textOptions, finder, witnesses());
    }

    private List<List<Witness>> witnesses() {
        return IntStream.range(0, columns.size()).mapToObj(notations::witnesses).toList();
    }

    /** The convention on which all inputs of a family agree that prove one. */
    @Nullable
    Convention conventionOf(List<Input> family, int column, Convention either) {
        return familyAnswers
                .computeIfAbsent(new Question(column, either), question -> {
                    Set<Convention> proven = EnumSet.noneOf(Convention.class);
                    List<List<Witness>> shared = witnesses();
                    for (Input member : family) {
                        try (Survey survey = new Survey(member, textOptions, finder, shared)) {
                            Optional.ofNullable(survey.find(column, either, true))
                                    .ifPresent(proven::add);
                        }
                    }
                    return proven.size() == 1 ? proven.stream().findFirst() : Optional.empty();
                })
                .orElse(null);
    }
}
