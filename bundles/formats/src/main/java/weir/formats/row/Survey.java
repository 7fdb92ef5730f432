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
import weir.formats.doubt.Convention;
import weir.formats.doubt.Witness;
import weir.formats.text.Cell;
import weir.formats.text.TextBuffer;
import weir.formats.text.TextOptions;

/** A second pass over an input, which goes only as far as it takes to find a value that settles a doubt. */
final class Survey implements AutoCloseable {
    private static final int ROWS_IN_A_GLANCE = 2000;

    private final Decoder.Input input;
    private final TextOptions textOptions;
    private final Rows.Finder finder;
    private final List<List<Witness>> witnesses;
    private final List<Set<Convention>> proofs;
    private final Cell cell = new Cell();
    private @Nullable TextBuffer text;
    private @Nullable Rows rows;
    private long rowsSeen;
    private boolean over;

    Survey(Decoder.Input input, TextOptions textOptions, Rows.Finder finder, List<List<Witness>> witnesses) {
        this.input = input;
        this.textOptions = textOptions;
        this.finder = finder;
        this.witnesses = witnesses;
        proofs = Stream.<Set<Convention>>generate(() -> EnumSet.noneOf(Convention.class))
                .limit(witnesses.size())
                .toList();
        over = !input.isRepeatable();
    }

    /** Which of a convention and its rival the column proves, or else the other columns, if they agree. */
    @Nullable
    Convention find(int column, Convention either, boolean thorough) {
        try {
            if (!over && proofOf(column, either) == null) {
                readOn(column, either, thorough);
            }
        } catch (IOException | RunException obstacle) {
            // The first pass reports it when it gets there.
            close();
        }
        Convention own = proofOf(column, either);
        if (own != null) {
            return own;
        }
        List<Convention> all = proofs.stream().flatMap(Set::stream).toList();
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

    private @Nullable Convention proofOf(int column, Convention either) {
        Set<Convention> proven = proofs.get(column);
        return proven.contains(either) ? either : proven.contains(either.rival()) ? either.rival() : null;
    }

    private void readOn(int column, Convention either, boolean thorough) throws IOException {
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

    private void examine(Rows row) {
        rowsSeen++;
        for (int column = 0; column < proofs.size() && row.damage() == null; column++) {
            for (Witness witness : witnesses.get(column)) {
                row.select(column, cell);
                cell.trim();
                Convention proven = witness.provenBy(cell);
                if (proven != null && proofOf(column, proven) == null) {
                    proofs.get(column).add(proven);
                }
            }
        }
    }
}
