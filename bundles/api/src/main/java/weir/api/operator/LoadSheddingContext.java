package weir.api.operator;

import java.util.List;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/** What the {@code SheddingSteps} learn of the load on their stream, and tell of what they shed. The operator's thread alone calls it. */
@ProviderType
public interface LoadSheddingContext {
    /** That of a step which no running stream feeds. */
    LoadSheddingContext UNMEASURED = new LoadSheddingContext() {};

    /** The number in its stream of the first of so many more rows. A row has the same number for every query. */
    default long number(int rows) {
        return 0;
    }

    /** The share of the rows at hand that must go, if the step is to keep to its max_latency. */
    default double shareToDrop() {
        return 0;
    }

    /**
     * Has all queries do the same with some rows. The first to reach a row decides, and the chances of the others are overwritten.
     *
     * @param losses makes the losses of the rows at the given indexes, which the stream counts once
     */
    default void agree(long[] numbers, long[] times, double[] chances, Function<int[], List<Loss>> losses) {}

    /** @param total all the rows that the step has shed, these included */
    default void count(int offered, int shed, long total) {}
}
