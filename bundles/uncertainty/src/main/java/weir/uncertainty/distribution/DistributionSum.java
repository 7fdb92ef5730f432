package weir.uncertainty.distribution;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The sum of a group's rows, each given as the distribution of what it adds. */
public final class DistributionSum {
    /** Raise it with any change to the saved state, or to the text of a distribution. */
    private static final int LAYOUT = 1;

    /** A sum is exact while it has no more outcomes than this. */
    private static final int MOST_OUTCOMES = 4096;

    private static final int MERGED_OUTCOMES = 256;

    /** Once a sum is approximate, little of the shape matters in a row that has less than this share of its variance. */
    private static final double MINOR_SHARE = 0.02;

    private static final int MINOR_OUTCOMES = 3;

    /** Minor rows are summed so many at a time, and so are those sums. */
    private static final int PARTS = 8;

    private static final int PART_OUTCOMES = 64;

    /** A reference to a held row, and the headers of its text. */
    private static final int HELD_BYTES = 48;

    private static final int OWN_BYTES = 120;
    private static final int OUTCOME_BYTES = 44;

    private final int mostRows;
    private final boolean shaped;

    /** Summing these at once would make the result depend on how windows are put together from slices. */
    private final List<String> held = new ArrayList<>();

    private long heldBytes;
    private Distribution folded = Distribution.ABSENT;

    /**
     * @param countsRows whether outcomes are told apart by their number of rows, as an average needs
     * @param shaped whether more than the mean and the variance will be read
     */
    public DistributionSum(boolean countsRows, boolean shaped) {
        this.mostRows = countsRows ? Integer.MAX_VALUE : 1;
        this.shaped = shaped;
    }

    public void add(String encoded) {
        Distribution row = Distribution.decode(encoded);
        if (shaped && row.components().size() > 1) {
            hold(encoded);
        } else {
            fold(row);
        }
    }

    public void add(DistributionSum other) {
        fold(other.folded);
        other.held.forEach(this::hold);
    }

    private void hold(String encoded) {
        held.add(encoded);
        heldBytes += HELD_BYTES + encoded.length();
    }

    /** Adds one that has a single outcome with a value, or whose shape is not read. */
    public void fold(Distribution more) {
        Distribution sum = folded.plus(more, mostRows);
        folded = shaped ? sum : sum.moments();
    }

    /** The widest rows are added last, so that the shape that they give is merged the least. */
    public Distribution sum() {
        List<Distribution> rows = held.stream()
                .sorted()
                .map(Distribution::decode)
                .sorted(Comparator.comparingDouble(Distribution::spread))
                .toList();
        double minor =
                MINOR_SHARE * rows.stream().mapToDouble(Distribution::spread).sum();
        Distribution sum = folded;
        var crowd = new ArrayList<Distribution>();
        var major = new ArrayList<Distribution>();
        for (Distribution row : rows) {
            if (!sum.approximate()) {
                sum = plus(sum, row, MERGED_OUTCOMES);
            } else if (row.spread() < minor) {
                crowd.add(row.reduced(MINOR_OUTCOMES));
            } else {
                major.add(row);
            }
        }
        return plusAll(plusAll(sum, inParts(crowd), MERGED_OUTCOMES), major, MERGED_OUTCOMES);
    }

    /** A few distributions with the same sum as many. Each merging bends the shape a little, so none may go through thousands. */
    private List<Distribution> inParts(List<Distribution> rows) {
        if (rows.size() <= PARTS) {
            return rows;
        }
        var parts = new ArrayList<Distribution>();
        for (int from = 0; from < rows.size(); from += PARTS) {
            List<Distribution> some = rows.subList(from, Math.min(from + PARTS, rows.size()));
            parts.add(plusAll(Distribution.ABSENT, some, PART_OUTCOMES).reduced(PART_OUTCOMES));
        }
        return inParts(parts);
    }

    private Distribution plusAll(Distribution start, List<Distribution> rows, int merged) {
        Distribution sum = start;
        for (Distribution row : rows) {
            sum = plus(sum, row, merged);
        }
        return sum;
    }

    private Distribution plus(Distribution sum, Distribution row, int merged) {
        Distribution more = sum.plus(row, mostRows);
        return more.approximate() || more.components().size() > MOST_OUTCOMES ? more.reduced(merged) : more;
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return OWN_BYTES + heldBytes + (long) folded.components().size() * OUTCOME_BYTES;
    }

    public void save(StateWriter out) {
        out.writeInt(LAYOUT);
        out.writeString(folded.encode());
        out.writeInt(held.size());
        held.forEach(out::writeString);
    }

    public void restore(StateReader in) {
        int layout = in.readInt();
        if (layout != LAYOUT) {
            throw new RunException("an uncertain sum was saved in layout " + layout
                    + "; install the version of weir.uncertainty that saved it");
        }
        folded = Distribution.decode(in.readString());
        for (int left = in.readInt(); left > 0; left--) {
            hold(in.readString());
        }
    }
}
