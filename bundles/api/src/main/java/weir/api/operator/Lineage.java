package weir.api.operator;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Which input rows lie behind a step's output. Labels are derived from it, so a wrong answer makes a false label. */
@ProviderType
public sealed interface Lineage {
    /** Nothing is said: any row may depend on any other. */
    record Undeclared() implements Lineage {}

    /**
     * Each row of the first input gives one, at the same time. Added columns depend on that row and on tables alone.
     *
     * @param reads the only columns of the row that they depend on, or null for any
     */
    record RowByRow(@Nullable Set<String> reads) implements Lineage {
        public RowByRow() {
            this(null);
        }
    }

    /**
     * As {@link RowByRow}, but added columns also depend on the earlier rows that agree on the keys. The operator gets its rows in
     * order of time, ties in order of arrival.
     */
    record History(List<String> keys, Reach reach, @Nullable Set<String> reads) implements Lineage {
        public History(List<String> keys, Reach reach) {
            this(keys, reach, null);
        }
    }

    /** The only columns of the first input on which added ones depend, or null for any. */
    default @Nullable Set<String> reads() {
        return null;
    }
}
