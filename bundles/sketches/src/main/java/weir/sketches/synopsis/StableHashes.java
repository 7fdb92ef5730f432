package weir.sketches.synopsis;

import static java.util.Objects.requireNonNull;

import org.apache.datasketches.hash.MurmurHash3;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.support.keys.SortableEncoding;

/** Hashes of 64 bits that are the same in every process. Saved state rests on them. */
final class StableHashes {
    private static final long SEED = 9001;

    private StableHashes() {}

    /** Values that SQL holds equal have the same hash. */
    static long of(Column values, int row) {
        return switch (values.type().kind()) {
            case BOOLEAN -> mix(0, ((BooleanColumn) values).get(row) ? 1 : 0);
            case BIGINT, TIMESTAMP -> mix(0, ((LongColumn) values).get(row));
            case DOUBLE -> mix(0, Double.doubleToLongBits(((DoubleColumn) values).get(row) + 0.0));
            case STRING -> of(requireNonNull(((StringColumn) values).get(row)));
            default -> of(SortableEncoding.encode(values, row));
        };
    }

    /** The first number is no seed of the library's, since a seed of 8 would give even hashes alone. */
    static long mix(long first, long second) {
        return MurmurHash3.hash(new long[] {first, second}, SEED)[0];
    }

    /** The library refuses an empty array. */
    private static long of(String text) {
        return text.isEmpty() ? mix(0, 0) : MurmurHash3.hash(text.toCharArray(), SEED)[0];
    }
}
