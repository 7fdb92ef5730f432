package weir.api.property;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plan.Expression;
import weir.api.time.EventTime;

/** What holds of the rows that a plan gives. Inputs are those of its last step, by number. It is data, and holds no plug-in. */
@ProviderType
public interface PlanProperties {
    /** Whether it reads tables alone, so that all its rows come before any stream's. */
    boolean isTable();

    ChangelogMode changelog();

    default boolean mayRetract() {
        return changelog() != ChangelogMode.APPEND;
    }

    /** Columns on which no two rows agree that have been given and not retracted. With an empty list, there is at most one such row. */
    Optional<List<String>> key();

    TemporalForm form();

    default boolean isRelation() {
        return form() != TemporalForm.STREAM;
    }

    TimeOrder order();

    /** How much later a row's event time can be than those of an input's rows behind it, or {@link EventTime#END} if nothing is known. */
    long delay(int input);

    /** Whether a column holds its row's event time. */
    boolean isEventTime(String column);

    /** Whether some step may keep a stream's row from its readers until the watermark moves on. */
    boolean holdsRowsBack();

    /** Under EMIT CHANGES or WHEN COMPLETE, the most by which a window gives its rows before the watermark reaches its end. */
    OptionalLong earlyBy();

    /**
     * If some step reads its streams' losses as evidence, as a label does: how much later than a result a row can be that still has a say in
     * it, or {@link EventTime#END} for no bound.
     */
    OptionalLong lookahead();

    /** A column's value as an expression over the rows of an input that lie behind its row, if it has one. */
    Optional<Expression> valueOf(int input, String column);

    /** The column of an input that a column is a copy of, if any. */
    default Optional<String> copyOf(int input, String column) {
        return valueOf(input, column)
                .flatMap(value ->
                        value instanceof Expression.Reference copied ? Optional.of(copied.name()) : Optional.empty());
    }

    /** The names of the inputs' columns that have a say in which rows there are, or in their values in the wanted columns. */
    Set<String> columnsRead(Set<String> wanted);

    /** Whether its operator does without all other columns of its inputs. */
    boolean ignoresOtherColumns();
}
