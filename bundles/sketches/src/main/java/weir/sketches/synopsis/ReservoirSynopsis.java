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
    private record SampledValue(long time, long arrival, String item) {}

    private final int size;
    private List<SampledValue> sample = new ArrayList<>();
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
            var sampledValue = new SampledValue(time, rows, String.valueOf(values.value(row)));
            characters += sampledValue.item.length();
            if (place == sample.size()) {
                sample.add(sampledValue);
            } else {
                characters -= sample.set((int) place, sampledValue).item.length();
            }
        }
        rows++;
    }

    @Override
    public void merge(ReservoirSynopsis later) {
        var theirs = new ArrayList<SampledValue>(later.sample.size());
        later.sample.forEach(sampledValue ->
                theirs.add(new SampledValue(sampledValue.time, rows + sampledValue.arrival, sampledValue.item)));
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
                .sorted(Comparator.comparingLong(SampledValue::time).thenComparingLong(SampledValue::arrival))
                .map(SampledValue::item)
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
    private List<SampledValue> drawFromBoth(List<SampledValue> theirs, long theirRows) {
        var both = new ArrayList<SampledValue>();
        long ownLeft = rows;
        for (long left = rows + theirRows; left > 0 && both.size() < size; left--) {
            boolean isOwn = nextBelow(left) < ownLeft;
            ownLeft -= isOwn ? 1 : 0;
            both.add(removeAny(isOwn ? sample : theirs));
        }
        return both;
    }

    private SampledValue removeAny(List<SampledValue> side) {
        int last = side.size() - 1;
        SampledValue sampledValue = side.set((int) nextBelow(side.size()), side.get(last));
        side.remove(last);
        return sampledValue;
    }

    private long nextBelow(long bound) {
        chance = StableHashes.mix(chance, bound);
        return Math.floorMod(chance, bound);
    }

    private void keep(List<SampledValue> drawnRows) {
        sample = drawnRows;
        characters = drawnRows.stream()
                .mapToLong(sampledValue -> sampledValue.item.length())
                .sum();
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(rows);
        out.writeLong(chance);
        out.writeInt(sample.size());
        for (SampledValue sampledValue : sample) {
            out.writeLong(sampledValue.time);
            out.writeLong(sampledValue.arrival);
            out.writeString(sampledValue.item);
        }
    }

    @Override
    public void restore(StateReader in) {
        rows = in.readLong();
        chance = in.readLong();
        var saved = new ArrayList<SampledValue>();
        for (int left = in.readInt(); left > 0; left--) {
            saved.add(new SampledValue(in.readLong(), in.readLong(), in.readString()));
        }
        keep(saved);
    }

    @Override
    public long footprint() {
        return OWN_BYTES + (long) sample.size() * DRAWN_BYTES + characters;
    }
}
