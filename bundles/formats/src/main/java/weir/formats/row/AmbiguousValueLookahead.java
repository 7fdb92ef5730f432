package weir.formats.row;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.problem.RunException;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;
import weir.formats.text.TextDecodingOptions;

/** A second pass over an input, which goes only as far as it takes to find a value that settles a doubt. */
final class AmbiguousValueLookahead implements AutoCloseable {
    private static final int ROWS_IN_A_GLANCE = 2000;

    private final Decoder.Input input;
    private final TextDecodingOptions textOptions;
    private final TextRowIterator.RowFinder finder;
    private final List<List<CellConventionDetector>> detectors;
    private final List<Set<NumberOrDateConvention>> proofs;
    private final CellBytes cell = new CellBytes();
    private @Nullable TextBuffer text;
    private @Nullable TextRowIterator rows;
    private long rowsSeen;
    private boolean over;

    AmbiguousValueLookahead(
            Decoder.Input input,
            TextDecodingOptions textOptions,
            TextRowIterator.RowFinder finder,
            List<List<CellConventionDetector>> detectors) {
        this.input = input;
        this.textOptions = textOptions;
        this.finder = finder;
        this.detectors = detectors;
        proofs = Stream.<Set<NumberOrDateConvention>>generate(() -> EnumSet.noneOf(NumberOrDateConvention.class))
                .limit(detectors.size())
                .toList();
        over = !input.isRepeatable();
    }

    /** Which of a convention and its rival the column proves, or else the other columns, if they agree. */
    @Nullable
    NumberOrDateConvention find(int column, NumberOrDateConvention either, boolean thorough) {
        try {
            if (!over && proofOf(column, either) == null) {
                readOn(column, either, thorough);
            }
        } catch (IOException | RunException obstacle) {
            // The first pass reports it when it gets there.
            close();
        }
        NumberOrDateConvention own = proofOf(column, either);
        if (own != null) {
            return own;
        }
        List<NumberOrDateConvention> all = proofs.stream().flatMap(Set::stream).toList();
        return all.contains(either) == all.contains(either.rival())
                ? null
                : all.contains(either) ? either : either.rival();
    }

    @Override
    public void close() {
        over = true;
        try {
            if (text != null) {
                text.close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private @Nullable NumberOrDateConvention proofOf(int column, NumberOrDateConvention either) {
        Set<NumberOrDateConvention> proven = proofs.get(column);
        return proven.contains(either) ? either : proven.contains(either.rival()) ? either.rival() : null;
    }

    private void readOn(int column, NumberOrDateConvention either, boolean thorough) throws IOException {
        if (text == null || rows == null) {
            text = textOptions.open(input);
            rows = finder.in(text, input, (topic, message) -> {});
        }
        while (proofOf(column, either) == null && (thorough || rowsSeen < ROWS_IN_A_GLANCE)) {
            if (rows.advance()) {
                examine(rows);
            } else if (text.hasEnded() || !(thorough || text.isReady())) {
                return;
            } else {
                text.refill();
            }
        }
    }

    private void examine(TextRowIterator row) {
        rowsSeen++;
        for (int column = 0; column < proofs.size() && row.damage() == null; column++) {
            for (CellConventionDetector detector : detectors.get(column)) {
                row.select(column, cell);
                cell.trim();
                NumberOrDateConvention proven = detector.provenBy(cell);
                if (proven != null && proofOf(column, proven) == null) {
                    proofs.get(column).add(proven);
                }
            }
        }
    }
}
