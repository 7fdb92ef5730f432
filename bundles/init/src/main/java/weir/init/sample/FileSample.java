package weir.init.sample;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.data.Type;

/**
 * The rows of an origin, typed.
 *
 * @param options all that the reader needs, but for the path
 * @param isWhole whether these are all the rows, and not only the first
 * @param hasLocalTimes whether its times lack an offset
 * @param doubts what was decided where the file could be read in two ways
 */
public record FileSample(
        SampledFileGroup group,
        Map<String, String> options,
        List<SampleColumn> sampleColumns,
        int size,
        boolean isWhole,
        boolean hasLocalTimes,
        List<String> doubts) {
    /** The event time: the fullest and finest timestamp, or else a count that is named like one. */
    public Optional<SampleColumn> time() {
        Comparator<SampleColumn> better = Comparator.<SampleColumn>comparingLong(time -> Math.round(time.filled() * 10))
                .thenComparing(time -> time.declared().from().size() > 1)
                .thenComparing(time ->
                        !time.declared().isCalled("arrival|arrived|received|ingested|inserted|updated|uploaded"))
                .thenComparingInt(SampleColumn::distinct)
                .thenComparing(time -> time.declared().format() == null);
        return sampleColumns.stream()
                .filter(column -> column.type() == Type.TIMESTAMP
                        && column.distinct() >= Math.min(2, size)
                        && column.filled() > 0.5)
                .max(better)
                .or(() -> sampleColumns.stream()
                        .filter(column -> column.type() == Type.BIGINT
                                && column.name().matches("(?i)" + RawTextColumn.TIME_WORDS))
                        .findFirst());
    }
}
