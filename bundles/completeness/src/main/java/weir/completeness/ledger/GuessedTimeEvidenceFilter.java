package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.completeness.roster.RosterHierarchy;

/**
 * Leaves out the statements that have a guessed local time, which may vouch for an hour more than was said. They are known by their bounds,
 * since a view may have renamed the columns. A loss comes before its row.
 */
final class GuessedTimeEvidenceFilter implements Stateful {
    private final int[] bounds;

    /** For each such row, its values that may be times. */
    private final Set<List<Long>> guessed = new LinkedHashSet<>();

    GuessedTimeEvidenceFilter(Schema statements) {
        bounds = statements.indexesOf(Stream.of(RosterHierarchy.SINCE, RosterHierarchy.UNTIL)
                .filter(statements::has)
                .toList());
    }

    void note(Losses losses) {
        for (Loss loss : losses.withReason(Loss.Reason.GUESSED)) {
            guessed.add(loss.values().values().stream()
                    .filter(Long.class::isInstance)
                    .map(Long.class::cast)
                    .toList());
        }
    }

    Batch without(Batch statements) {
        return guessed.isEmpty()
                ? statements
                : statements.take(IntStream.range(0, statements.size())
                        .filter(row -> !isGuessed(statements, row))
                        .toArray());
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(guessed.size());
        guessed.forEach(times ->
                out.writeLongs(times.stream().mapToLong(Long::longValue).toArray()));
    }

    /** The first version of a ledger's owner has nothing here. */
    @Override
    public void restore(StateReader in) {
        for (int left = in.version() < 2 ? 0 : in.readInt(); left > 0; left--) {
            guessed.add(LongStream.of(in.readLongs()).boxed().toList());
        }
    }

    @Override
    public long footprint() {
        return 200L * guessed.size();
    }

    private boolean isGuessed(Batch statements, int row) {
        var given = new ArrayList<Long>();
        for (Column bound : statements.columns(bounds)) {
            if (bound.value(row) instanceof Long time) {
                given.add(time);
            }
        }
        return !given.isEmpty() && guessed.stream().anyMatch(times -> times.containsAll(given));
    }
}
