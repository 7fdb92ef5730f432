package weir.api.algebra;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;

/**
 * Compares a relation with what it was at the instant, step or revision before, as multisets of the given columns.
 *
 * @param extent {@link RowGrouping#WHOLE} only for {@link Give#OP} over rows that never leave, which pass at once as insertions
 * @param columns what it compares and gives; for {@link Give#OP}, after a first column that says which of the two it is
 * @param steps for {@link RowGrouping#STEP}, the window that makes them, if it is a timed one
 * @param bounds for {@link RowGrouping#STEP}, the input's columns that hold a window's bounds
 * @param ticks inputs whose rows show the instants, or under the same bounds the steps, that no row of the input shows
 * @param horizon inputs whose latest time is the last there is: nothing is given for a time after it
 * @param carried further columns that it gives, which have no say in whether a row has changed
 */
public record RelationChanges(
        Plan input,
        RowGrouping extent,
        Give give,
        Schema columns,
        @Nullable WindowCall steps,
        List<String> bounds,
        List<Plan> ticks,
        List<Plan> horizon,
        Schema carried)
        implements Lineage {
    public static final String KIND = "changes";

    /** What it gives. */
    public enum Give {
        /** The rows that were added. */
        ISTREAM,
        /** The rows that were removed, as insertions. */
        DSTREAM,
        /** All the rows that stand. */
        RSTREAM,
        /** The removed rows as retractions, then the added ones. */
        SIGNED,
        /** As {@link #SIGNED}, with "retract" or "insert" in a first column. */
        OP
    }

    public RelationChanges(
            Plan input,
            RowGrouping extent,
            Give give,
            Schema columns,
            @Nullable WindowCall steps,
            List<String> bounds,
            List<Plan> ticks,
            List<Plan> horizon) {
        this(input, extent, give, columns, steps, bounds, ticks, horizon, Schema.EMPTY);
    }

    /** The same over another input, with more of its columns. A retraction must equal its insertion, so SIGNED compares them. */
    public RelationChanges carrying(Plan wider, Schema more) {
        boolean compared = give == Give.SIGNED;
        return new RelationChanges(
                wider,
                extent,
                give,
                compared ? columns.plus(more) : columns,
                steps,
                bounds,
                ticks,
                horizon,
                compared ? carried : carried.plus(more));
    }

    public static RelationChanges of(Plan plan) {
        Parameters parameters = plan.parameters();
        int firstHorizon = 1 + (int) parameters.integer("ticks");
        return new RelationChanges(
                plan.input(),
                RowGrouping.valueOf(parameters.text("extent")),
                Give.valueOf(parameters.text("give")),
                plan.schema().select(parameters.list("columns", String.class)),
                parameters.find("steps", Parameters.class).map(WindowCall::of).orElse(null),
                parameters.list("bounds", String.class),
                plan.inputs().subList(1, firstHorizon),
                plan.inputs().subList(firstHorizon, plan.inputs().size()),
                plan.schema().select(parameters.list("carried", String.class)));
    }

    /** Rows of {@link Give#OP} with signs in the place of their first column. */
    public static Batch signed(Batch rows) {
        var retractions = new boolean[rows.size()];
        for (int row = 0; row < retractions.length; row++) {
            retractions[row] = "retract".equals(rows.column(0).value(row));
        }
        return new Batch(rows.columns().subList(1, rows.columns().size()), rows.times(), retractions);
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("extent", extent.name())
                .with("give", give.name())
                .with("columns", columns.names())
                .with("steps", steps == null ? null : steps.parameters())
                .with("carried", carried.names())
                .with("bounds", bounds)
                .with("ticks", (long) ticks.size());
        List<Plan> inputs =
                Stream.of(List.of(input), ticks, horizon).flatMap(List::stream).toList();
        Schema op = give == Give.OP ? Schema.of(new Field(columns.unusedName("op"), Type.STRING)) : Schema.EMPTY;
        return Plan.making(KIND, parameters, inputs, op.plus(columns).plus(carried));
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        boolean signed = give == Give.SIGNED;
        properties
                .retracts(signed)
                .form(signed ? TemporalForm.CHANGING_RELATION : TemporalForm.STREAM)
                .holdsRowsBack();
    }

    @Override
    public Optional<Expression> valueOf(Plan step, int from, String column) {
        return from == 0 && (columns.has(column) || carried.has(column))
                ? Lineage.copy(input, column)
                : Optional.empty();
    }

    /** Under {@link Give#OP} the rows are those of the input, told again, so a column that is not wanted has no say. */
    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return give == Give.OP ? wanted.stream() : Stream.concat(wanted.stream(), columns.names().stream());
    }
}
