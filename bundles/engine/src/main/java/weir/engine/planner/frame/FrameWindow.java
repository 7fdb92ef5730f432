package weir.engine.planner.frame;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.Rank;
import weir.api.plan.Expression;

/**
 * A bound OVER clause.
 *
 * @param bounds their lengths are in values of the order's key, whether or not that is a time
 */
public record FrameWindow(List<Expression> partitionBy, List<Rank.Key> orderBy, FrameBounds bounds, Use use) {
    /** What the calls need of it. */
    public enum Use {
        /** Just these rows. */
        ROWS,
        /** These first rows, so it may end later. */
        FIRST_ROWS,
        /** The places of rows, which are counted within each window as those of a rank are. */
        PLACES
    }

    public FrameWindow(List<Expression> partitionBy, List<Rank.Key> orderBy) {
        this(partitionBy, orderBy, FrameBoundsBinder.DEFAULT, Use.ROWS);
    }

    FrameWindow with(FrameBounds otherBounds, Use otherUse) {
        return new FrameWindow(partitionBy, orderBy, otherBounds, otherUse);
    }

    public FrameWindow mapExpressions(UnaryOperator<Expression> change) {
        return new FrameWindow(
                partitionBy.stream().map(change).toList(),
                orderBy.stream()
                        .map(key -> new Rank.Key(change.apply(key.expression()), key.descending(), key.nullsFirst()))
                        .toList(),
                bounds.mapExpressions(change),
                use);
    }

    /** Whether one step can serve both by taking this one's frame. */
    boolean serves(FrameWindow other) {
        return equals(other)
                || (use == Use.FIRST_ROWS
                        && bounds.end().offset() > other.bounds.end().offset()
                        && Objects.equals(bounds.counted(), other.bounds.counted())
                        && equals(other.with(bounds, other.use)));
    }
}
