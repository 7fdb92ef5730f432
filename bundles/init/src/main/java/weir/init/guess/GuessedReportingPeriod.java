package weir.init.guess;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The timer that the devices report on.
 *
 * @param periods each device's
 * @param onTime the share of the distances between rows that are one period
 * @param hasty the share that are too short for any tolerance, which would make the evidence untruthful
 */
public record GuessedReportingPeriod(long[] periods, long tolerance, double onTime, double hasty) {
    private static final double LEAST_ON_TIME = 0.6;
    private static final int FEWEST_GAPS = 3;
    private static final double MOST_HASTY = 0.001;

    static Optional<GuessedReportingPeriod> of(SampleRowsByDevice rowsByDevice) {
        List<long[]> gaps = rowsByDevice.each().stream().map(rowsByDevice::gaps).toList();
        long[] all = gaps.stream().flatMapToLong(LongStream::of).sorted().toArray();
        if (all.length < FEWEST_GAPS) {
            return Optional.empty();
        }
        long common = periodOf(all);
        long[] own = gaps.stream()
                .mapToLong(
                        each -> each.length < FEWEST_GAPS || isNear(periodOf(each), common) ? common : periodOf(each))
                .toArray();
        var alike = new long[own.length];
        Arrays.fill(alike, common);
        GuessedReportingPeriod shared = under(alike, gaps);
        GuessedReportingPeriod apart = under(own, gaps);
        // A device that loses most of its rows seems to have a longer period, so that alone is no reason.
        boolean differ = !shared.isTruthful() || (apart.onTime > 0.9 && shared.onTime < 0.9);
        return Optional.of(differ && apart.isTruthful() ? apart : shared)
                .filter(reportingPeriod ->
                        reportingPeriod.onTime > (reportingPeriod.isTruthful() ? LEAST_ON_TIME : LEAST_ON_TIME / 2));
    }

    /** The middle of the shortest distance that is common. Lost rows make multiples of it. */
    private static long periodOf(long[] sorted) {
        long median = sorted[sorted.length / 2];
        long low = sorted[sorted.length / 5];
        long[] nearLow = LongStream.of(sorted)
                .filter(gap -> Math.abs(gap - low) * 10 <= low)
                .toArray();
        return ReadableNumberRounding.duration(
                nearLow.length * 4 >= sorted.length && !isNear(low, median) ? nearLow[nearLow.length / 2] : median);
    }

    private static boolean isNear(long gap, long period) {
        return Math.abs(gap - period) * 3 < period;
    }

    private static GuessedReportingPeriod under(long[] periods, List<long[]> gaps) {
        long shortest = LongStream.of(periods).min().orElseThrow();
        LongStream.Builder offs = LongStream.builder();
        IntStream.range(0, periods.length)
                .forEach(device -> LongStream.of(gaps.get(device)).forEach(gap -> offs.add(gap - periods[device])));
        long[] all = offs.build().sorted().toArray();
        long[] near =
                LongStream.of(all).filter(off -> Math.abs(off) * 3 < shortest).toArray();
        long needed = near.length == 0 ? 0 : Math.max(-near[0], near[near.length - 1 - near.length / 1000]);
        long rounded = ReadableNumberRounding.durationUp(needed);
        return new GuessedReportingPeriod(
                periods,
                rounded * 3 < shortest ? rounded : needed,
                (double) near.length / all.length,
                (double) LongStream.of(all).filter(off -> -off * 3 >= shortest).count() / all.length);
    }

    /** Whether a lost row would always show. */
    public boolean isTruthful() {
        return hasty <= MOST_HASTY;
    }

    public boolean isShared() {
        return LongStream.of(periods).distinct().count() == 1;
    }

    public long longest() {
        return LongStream.of(periods).max().orElseThrow();
    }
}
