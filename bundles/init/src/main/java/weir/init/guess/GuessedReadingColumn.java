package weir.init.guess;

import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/**
 * A column of readings, with the bounds of the plausible.
 *
 * @param outside how many of the sample's values lie beyond them
 * @param stuckFrom from so many equal values in succession a sensor seems stuck; 0 if equal values are usual
 */
public record GuessedReadingColumn(SampleColumn column, double least, double most, long outside, long stuckFrom) {
    private static final String PLACE_WORDS = "lat|latitude|lon|lng|long|longitude";
    private static final int FEWEST_VALUES = 4;
    private static final int SHORTEST_STUCK = 12;

    /** A value is no part of the body if it lies this many of its widths beyond it. */
    private static final int FAR = 3;

    static List<GuessedReadingColumn> of(
            FileSample sample, Collection<SampleColumn> taken, SampleRowsByDevice rowsByDevice) {
        return sample.sampleColumns().stream()
                .filter(column -> column.type().isNumeric()
                        && !column.isCalendarPart()
                        && !taken.contains(column)
                        && column.distinct() >= Math.min(FEWEST_VALUES, sample.size() / 2)
                        && column.numbers().length > 1)
                .map(column -> of(column, rowsByDevice))
                .toList();
    }

    /** The body of the values grows from their middle until a wide gap, and the bounds leave half its width on each side. */
    private static GuessedReadingColumn of(SampleColumn column, SampleRowsByDevice rowsByDevice) {
        double[] sorted = column.numbers();
        int low = (sorted.length + 49) / 50;
        int high = sorted.length - 1 - low;
        if (low >= high || sorted[low] == sorted[high]) {
            low = 0;
            high = sorted.length - 1;
        }
        while (high + 1 < sorted.length && sorted[high + 1] - sorted[high] <= FAR * (sorted[high] - sorted[low])) {
            high++;
        }
        while (low > 0 && sorted[low] - sorted[low - 1] <= FAR * (sorted[high] - sorted[low])) {
            low--;
        }
        double width = sorted[high] - sorted[low];
        double most = ReadableNumberRounding.up(sorted[high] + width / 2, width * 10);
        double below = -ReadableNumberRounding.up(width / 2 - sorted[low], width * 10) + 0.0;
        double least = sorted[low] >= 0 && !column.declared().isCalled(".*te?mp.*|dew.*") ? Math.max(0, below) : below;
        return new GuessedReadingColumn(
                column,
                least,
                most,
                DoubleStream.of(sorted)
                        .filter(value -> value < least || value > most)
                        .count(),
                stuckFrom(column, rowsByDevice));
    }

    private static long stuckFrom(SampleColumn column, SampleRowsByDevice rowsByDevice) {
        IntStream.Builder lengths = IntStream.builder();
        for (int[] track : rowsByDevice.each()) {
            int[] rows = IntStream.of(track)
                    .filter(row -> !column.values().isNull(row))
                    .toArray();
            for (int from = 0, to = 1; to <= rows.length; to++) {
                if (to == rows.length || column.id(rows[to]) != column.id(rows[from])) {
                    lengths.add(to - from);
                    from = to;
                }
            }
        }
        int[] runs = lengths.build().sorted().toArray();
        boolean varies = runs.length * 2L > IntStream.of(runs).sum()
                && !column.declared().isCalled(PLACE_WORDS);
        return varies
                ? (long) ReadableNumberRounding.up(
                        Math.max(SHORTEST_STUCK, 3 * runs[runs.length - 1 - runs.length / 1000]), 100)
                : 0;
    }

    /** Whether a sum or a mean of it would tell something. */
    public boolean isTelling() {
        return column.filled() >= 0.5
                && !column.declared().isCalled(PLACE_WORDS + "|.?dir|direction|heading|bearing|frequency|port|version");
    }

    /** Whether it counts things, so that its sum is what matters. */
    public boolean addsUp() {
        return column.declared().isCalled("n|count|counts|vehicles|boardings|passengers|people|anzahl|precip|rain")
                && !column.declared().isCalled("total");
    }
}
