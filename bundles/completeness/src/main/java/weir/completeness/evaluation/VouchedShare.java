package weir.completeness.evaluation;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import weir.completeness.scope.LabelScope;

/**
 * How much of a scope is vouched for, in leaf-milliseconds. Both sums are kept, so that the label is exact however they
 * are rounded.
 *
 * @param missing about how many rows are missing, or NaN if nothing tells
 */
public record VouchedShare(double vouched, double unvouched, double missing) {
    public static final VouchedShare EMPTY = new VouchedShare(0, 0, Double.NaN);
    static final VouchedShare NONE = new VouchedShare(0, 1, Double.NaN);
    public static final VouchedShare FULL = new VouchedShare(1, 0, 0);

    /** That of a scope, from those of its parts in their order. */
    public static VouchedShare of(LabelScope scope, Iterator<VouchedShare> ofParts) {
        if (scope instanceof LabelScope.StreamScope) {
            return ofParts.next();
        }
        boolean together = scope instanceof LabelScope.UnionScope;
        VouchedShare all = together ? EMPTY : null;
        for (LabelScope inner : scope.scopes()) {
            VouchedShare next = of(inner, ofParts);
            all = all == null ? next : together ? all.plus(next) : all.least(next);
        }
        return all == null ? NONE : all;
    }

    public boolean isComplete() {
        return vouched > 0 && unvouched == 0;
    }

    public String label() {
        return vouched == 0 ? "UNKNOWN" : unvouched == 0 ? "COMPLETE" : "PARTIAL";
    }

    public double coverage() {
        return vouched == 0 ? 0 : vouched / (vouched + unvouched);
    }

    public @Nullable Long missingRows() {
        return isComplete() ? Long.valueOf(0) : Double.isNaN(missing) ? null : Long.valueOf(Math.round(missing));
    }

    public VouchedShare plus(VouchedShare other) {
        return new VouchedShare(vouched + other.vouched, unvouched + other.unvouched, missingWith(other));
    }

    /** The less proved of the two. An empty one is unknown, and stays so in any sum. */
    VouchedShare least(VouchedShare other) {
        VouchedShare less = other.coverage() < coverage() || isComplete() ? other : this;
        return new VouchedShare(
                less.vouched,
                less.vouched == 0 ? Math.max(less.unvouched, vouched + other.vouched) : less.unvouched,
                missingWith(other));
    }

    private double missingWith(VouchedShare other) {
        return sum(missing, unvouched, other.missing, other.unvouched);
    }

    /** The missing rows of two scopes, each with its unvouched time. None is missing only if neither has a gap of which nothing tells. */
    static double sum(double one, double oneGaps, double other, double otherGaps) {
        double sum = sum(one, other);
        boolean untold = (oneGaps > 0 && Double.isNaN(one)) || (otherGaps > 0 && Double.isNaN(other));
        return sum == 0 && untold ? Double.NaN : sum;
    }

    private static double sum(double one, double other) {
        return Double.isNaN(one) ? other : Double.isNaN(other) ? one : one + other;
    }
}
