package weir.api.operator;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;

/**
 * Which input rows lie behind a step's rows, and which input columns behind its columns. Labels are derived from it, so a wrong answer
 * makes a false label.
 *
 * <p>It is one of the records here, or a typed view of {@code weir.api.algebra} over the step's own inputs, which says that the step
 * gives the rows that the view would. Take any that you do not know for {@link Undeclared}.
 */
@ProviderType
public interface Lineage {
    /** What the engine's {@link PlanProperties} also are. */
    @ProviderType
    interface Known {
        Lineage lineage();
    }

    /** That of the last step. A declaration's note, which adds no column and which no operator runs, is {@link RowByRow}. */
    static Lineage of(PlanProperties derived) {
        return ((Known) derived).lineage();
    }

    static Lineage of(Plan step, PlanPropertyLookup lookup) {
        return of(lookup.properties(step));
    }

    /** Whether each row is made of one row of the first input, at the same time, and no row gives two. */
    default boolean isPerRow() {
        return false;
    }

    /** Whether a step that works row by row may give nothing for a row. */
    default boolean dropsRows() {
        return false;
    }

    /** Whether each row of the first input gives exactly one. */
    default boolean keepsEachRow() {
        return isPerRow() && !dropsRows();
    }

    /** The earlier rows that a step reads which works row by row. */
    default Optional<History> history() {
        return Optional.empty();
    }

    /** The only columns of the first input that a step reads to work out its own or to drop a row, or null for any. */
    default @Nullable Set<String> reads() {
        return null;
    }

    /** States what holds of every step with this lineage. */
    default void declare(StepPropertyDeclarer properties) {}

    /** As {@link PlanProperties#valueOf}. By default, carried columns are copies. */
    default Optional<Expression> valueOf(Plan step, int input, String column) {
        return input < step.carriedInputs() ? copy(step.inputs().get(input), column) : Optional.empty();
    }

    /** As {@link PlanProperties#columnsRead}. It may repeat a name, or give one that no input has. */
    default Stream<String> columnsRead(Plan step, Set<String> wanted) {
        if (keepsEachRow() && Collections.disjoint(step.own().names(), wanted)) {
            return wanted.stream();
        }
        Set<String> reads = reads();
        return reads == null
                ? step.inputs().stream().flatMap(input -> input.schema().names().stream())
                : Stream.of(wanted, reads, history().map(History::keys).orElse(List.of()))
                        .flatMap(Collection::stream);
    }

    /** A reference to an input's column, if it has one of this name. */
    static Optional<Expression> copy(Plan input, String column) {
        return input.schema().has(column)
                ? Optional.of(Expression.Reference.to(input.schema().field(column)))
                : Optional.empty();
    }

    /** Nothing is said: any row may depend on any other. */
    record Undeclared() implements Lineage {}

    /** Each row of the first input gives one, at the same time. Added columns depend on that row and on tables alone. */
    record RowByRow(@Nullable Set<String> reads) implements Lineage {
        public RowByRow() {
            this(null);
        }

        @Override
        public boolean isPerRow() {
            return true;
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

        /** The keys as references to the columns of the step's input. */
        public List<Expression> keysOver(Plan input) {
            return input.schema().select(keys).fields().stream()
                    .<Expression>map(Expression.Reference::to)
                    .toList();
        }

        @Override
        public boolean isPerRow() {
            return true;
        }

        @Override
        public Optional<History> history() {
            return Optional.of(this);
        }
    }

    /**
     * As the basis, but a row may give none. Whether it does depends on the same rows and columns as the added columns do. Earlier rows
     * count whether they were kept or not.
     *
     * @param basis a {@link RowByRow} or a {@link History}
     */
    record Filtering(Lineage basis) implements Lineage {
        public Filtering {
            if (!(basis instanceof RowByRow || basis instanceof History)) {
                throw new IllegalArgumentException("a step filters row by row or by a history, and not as " + basis);
            }
        }

        @Override
        public boolean isPerRow() {
            return true;
        }

        @Override
        public boolean dropsRows() {
            return true;
        }

        @Override
        public Optional<History> history() {
            return basis.history();
        }

        @Override
        public @Nullable Set<String> reads() {
            return basis.reads();
        }
    }

    /**
     * The step drops the rows that a shedder chose, and passes them on as losses.
     *
     * @param chance the column that is 0 for those, else the probability with which a row was kept, or NULL if that is not known
     */
    record Shed(Expression.Reference chance) implements Lineage {
        @Override
        public boolean isPerRow() {
            return true;
        }

        @Override
        public boolean dropsRows() {
            return true;
        }

        /** No result rests on the chances: a ledger reads them itself. */
        @Override
        public Set<String> reads() {
            return Set.of();
        }

        @Override
        public void declare(StepPropertyDeclarer properties) {
            properties.keepsOrder();
        }
    }
}
