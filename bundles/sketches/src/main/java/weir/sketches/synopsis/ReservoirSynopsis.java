package weir.sketches.synopsis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.api.data.Column;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * A uniform sample of rows without replacement, by Vitter's algorithm R. Its chances come from a hash of all the rows so
 * far, so that equal rows are still drawn apart from each other.
 */
public final class ReservoirSynopsis implements Synopsis<ReservoirSynopsis> {
    /** The chance that a share is further off than the error says. */
    private static final double RISK = 0.01;

    private static final int OWN_BYTES = 88;

    /** A drawn row, a reference to it and a string's headers. The characters are counted apart. */
    private static final int DRAWN_BYTES = 80;

    /** @param arrival how many rows came before it */
    private record Drawn(long time, long arrival, String item) {}

    private final int size;
    private List<Drawn> sample = new ArrayList<>();
    private long rows;
    private long chance;
    private long characters;

    public ReservoirSynopsis(int size) {
        this.size = size;
    }

    @Override
    public void add(Column values, int row, long time) {
        chance = StableHashes.mix(chance + time, StableHashes.of(values, row));
        long place = rows < size ? rows : Math.floorMod(chance, rows + 1);
        if (place < size) {
            var drawn = new Drawn(time, rows, String.valueOf(values.value(row)));
            characters += drawn.item.length();
            if (place == sample.size()) {
                sample.add(drawn);
            } else {
                characters -= sample.set((int) place, drawn).item.length();
            }
        }
        rows++;
    }

    @Override
    public void merge(ReservoirSynopsis later) {
        var theirs = new ArrayList<Drawn>(later.sample.size());
        later.sample.forEach(drawn -> theirs.add(new Drawn(drawn.time, rows + drawn.arrival, drawn.item)));
        if (rows == 0) {
            chance = later.chance;
            keep(theirs);
        } else {
            chance = StableHashes.mix(chance, later.chance);
            keep(drawFromBoth(theirs, later.rows));
        }
        rows += later.rows;
    }

    /** The sample in the order of event time, and on a tie of arrival. */
    public List<String> items() {
        return sample.stream()
                .sorted(Comparator.comparingLong(Drawn::time).thenComparingLong(Drawn::arrival))
                .map(Drawn::item)
                .toList();
    }

    /** How far the share of the sample that meets any one condition may be from that of all rows, by Serfling's inequality. */
    public double error() {
        if (rows <= size) {
            return 0;
        }
        double undrawn = 1 - (size - 1.0) / (double) rows;
        return Math.min(1, Math.sqrt(undrawn * StrictMath.log(2 / RISK) / (2.0 * size)));
    }

    /** Each draw is from a side in proportion to the rows that it has left, and that side's sample stands in for them. */
    private List<Drawn> drawFromBoth(List<Drawn> theirs, long theirRows) {
        var both = new ArrayList<Drawn>();
        long ownLeft = rows;
        for (long left = rows + theirRows; left > 0 && both.size() < size; left--) {
            boolean isOwn = nextBelow(left) < ownLeft;
            ownLeft -= isOwn ? 1 : 0;
            both.add(removeAny(isOwn ? sample : theirs));
        }
        return both;
    }

    private Drawn removeAny(List<Drawn> side) {
        int last = side.size() - 1;
        Drawn drawn = side.set((int) nextBelow(side.size()), side.get(last));
        side.remove(last);
        return drawn;
    }

    private long nextBelow(long bound) {
        chance = StableHashes.mix(chance, bound);
        return Math.floorMod(chance, bound);
    }

    private void keep(List<Drawn> drawnRows) {
        sample = drawnRows;
        characters = drawnRows.stream().mapToLong(drawn -> drawn.item.length()).sum();
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(rows);
        out.writeLong(chance);
        out.writeInt(sample.size());
        for (Drawn drawn : sample) {
            out.writeLong(drawn.time);
            out.writeLong(drawn.arrival);
            out.writeString(drawn.item);
        }
    }

    @Override
    public void restore(StateReader in) {
        rows = in.readLong();
        chance = in.readLong();
        var saved = new ArrayList<Drawn>();
        for (int left = in.readInt(); left > 0; left--) {
            saved.add(new Drawn(in.readLong(), in.readLong(), in.readString()));
        }
        keep(saved);
    }

    @Override
    public long footprint() {
        return OWN_BYTES + (long) sample.size() * DRAWN_BYTES + characters;
    }
}
