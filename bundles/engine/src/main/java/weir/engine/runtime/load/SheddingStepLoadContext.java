package weir.engine.runtime.load;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import weir.api.algebra.SheddingSteps;
import weir.api.operator.LoadSheddingContext;
import weir.api.operator.Loss;
import weir.api.plan.Plan;

/**
 * The load as one of the {@link SheddingSteps} sees it.
 *
 * @param gauge that of the stream that its rows come from
 * @param shared whether the step chooses for all the queries of that stream
 */
public record SheddingStepLoadContext(InputLoadGauge gauge, ShedRowCounter counter, long limitNanos, boolean shared)
        implements LoadSheddingContext {
    /** @param step one that chooses, or that numbers rows */
    public static SheddingStepLoadContext of(Plan step, InputLoadGauge gauge) {
        return new SheddingStepLoadContext(
                gauge, new ShedRowCounter(), limitNanosOf(step), SheddingSteps.isShared(step));
    }

    /** A step's max_latency, or {@link InputLoadGauge#NO_LIMIT}. */
    public static long limitNanosOf(Plan step) {
        long millis = step.is(SheddingSteps.CHOOSE) ? SheddingSteps.maxLatencyOf(step) : 0;
        return millis == 0 ? InputLoadGauge.NO_LIMIT : TimeUnit.MILLISECONDS.toNanos(millis);
    }

    @Override
    public long number(int rows) {
        return gauge.number(rows);
    }

    @Override
    public double shareToDrop() {
        return gauge.shareToDrop(limitNanos, shared);
    }

    @Override
    public void agree(long[] numbers, long[] times, double[] chances, Function<int[], List<Loss>> losses) {
        gauge.stream().agree(numbers, times, chances, losses);
    }

    @Override
    public void count(int offered, int shed, long total) {
        if (!shared) {
            gauge.shedOwn(shed);
        }
        counter.note(offered, shed, total);
    }
}
