package weir.init.guess;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/**
 * A column by which each device numbers its rows.
 *
 * @param modulo 0 if it was not seen to wrap
 * @param skipped how many numbers never came
 */
public record GuessedSequenceColumn(SampleColumn column, long modulo, long skipped) {
    private record SequenceStep(long from, long to, long time) {
        long size() {
            return to - from;
        }
    }

    static Optional<GuessedSequenceColumn> of(FileSample sample, SampleColumn time, SampleRowsByDevice rowsByDevice) {
        return sample.sampleColumns().stream()
                .filter(column -> column.type() == Type.BIGINT
                        && !column.equals(time)
                        && !column.isCalendarPart()
                        && column.filled() > 0.5)
                .flatMap(column -> of(column, rowsByDevice).stream())
                .findFirst();
    }

    private static Optional<GuessedSequenceColumn> of(SampleColumn column, SampleRowsByDevice rowsByDevice) {
        List<SequenceStep> steps = rowsByDevice.each().stream()
                .flatMap(track -> stepsOf(column, track, rowsByDevice))
                .toList();
        List<SequenceStep> single =
                steps.stream().filter(step -> step.size() == 1).toList();
        List<SequenceStep> skips =
                steps.stream().filter(step -> step.size() > 1).toList();
        if (single.size() < 3
                || single.size() * 2 < steps.size()
                || single.size() + skips.size() < 0.98 * steps.size()) {
            return Optional.empty();
        }
        long usual = medianTime(single);
        boolean skipsTakeLonger = !skips.isEmpty() && medianTime(skips) * 2 > usual * 3;
        // An export's row number runs on through the outage of a device that is otherwise steady, and would vouch for
        // it.
        boolean ignoresOutages = single.stream()
                                .filter(step -> Math.abs(step.time - usual) * 2 <= usual)
                                .count()
                        > 0.8 * single.size()
                && single.stream().anyMatch(step -> step.time > 2 * usual - usual / 10);
        boolean isNamed = column.declared().isCalled("seq|seqno|sequence|f?cnt|counter|frame|msg|packet");
        if (ignoresOutages || !(isNamed || skipsTakeLonger)) {
            return Optional.empty();
        }
        long modulo = Long.highestOneBit(
                        steps.stream().mapToLong(SequenceStep::from).max().orElse(0))
                * 2;
        boolean wraps = steps.stream().anyMatch(step -> step.size() < 0 && step.size() + modulo <= 3);
        return Optional.of(new GuessedSequenceColumn(
                column,
                wraps ? modulo : 0,
                skips.stream().mapToLong(step -> step.size() - 1).sum()));
    }

    private static Stream<SequenceStep> stepsOf(SampleColumn column, int[] track, SampleRowsByDevice rowsByDevice) {
        long[] numbers = ((LongColumn) column.values()).values();
        int[] rows =
                IntStream.of(track).filter(row -> !column.values().isNull(row)).toArray();
        return IntStream.range(1, rows.length)
                .mapToObj(index -> new SequenceStep(
                        numbers[rows[index - 1]],
                        numbers[rows[index]],
                        rowsByDevice.time(rows[index]) - rowsByDevice.time(rows[index - 1])));
    }

    private static long medianTime(List<SequenceStep> steps) {
        return steps.stream().mapToLong(SequenceStep::time).sorted().toArray()[steps.size() / 2];
    }
}
