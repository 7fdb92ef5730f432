package weir.api.algebra;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.time.EventTime;

/**
 * The rows of each partition in order, ties in order of arrival, perhaps numbered, and perhaps only some of them.
 *
 * @param bounds the input's columns that hold a window's bounds
 * @param number an added BIGINT column, if any
 * @param offset how many of each partition's first rows are left out
 * @param limit how many rows of each partition are kept after those, if not all
 */
public record Rank(
        Plan input,
        RowGrouping extent,
        List<String> bounds,
        List<Expression> partitionBy,
        List<Key> orderBy,
        @Nullable Ordinal number,
        long offset,
        @Nullable Long limit)
        implements Lineage {
    public static final String KIND = "rank";

    /** One term of the order. */
    public record Key(Expression expression, boolean descending, boolean nullsFirst) {
        static Key of(Parameters key) {
            return new Key(key.expression("by"), key.flag("descending"), key.flag("nulls_first"));
        }

        Parameters parameters() {
            return Parameters.NONE
                    .with("by", expression)
                    .with("descending", descending)
                    .with("nulls_first", nullsFirst);
        }

        @Override
        public String toString() {
            return expression
                    + (descending ? " desc" : "")
                    + (nullsFirst == descending ? "" : nullsFirst ? " nulls first" : " nulls last");
        }
    }

    /** A column of each row's place in its partition, from 1. */
    public record Ordinal(String column, Numbering numbering) {}

    /** How ties are numbered, as by the SQL function of the same name. */
    public enum Numbering {
        ROW_NUMBER,
        RANK,
        DENSE_RANK
    }

    public static Rank of(Plan plan) {
        Parameters parameters = plan.parameters();
        List<Key> orderBy = parameters.list("order_by", Parameters.class).stream()
                .map(Key::of)
                .toList();
        Ordinal number = parameters
                .find("numbering", String.class)
                .map(numbering -> new Ordinal(plan.own().names().get(0), Numbering.valueOf(numbering)))
                .orElse(null);
        return new Rank(
                plan.input(),
                RowGrouping.valueOf(parameters.text("extent")),
                parameters.list("bounds", String.class),
                parameters.list("partition_by", Expression.class),
                orderBy,
                number,
                parameters.integer("offset"),
                parameters.find("limit", Long.class).orElse(null));
    }

    /** Whether a row's number, or whether it is given at all, depends on the other rows of its partition. */
    public boolean rowsCompete() {
        return number != null || limit != null || offset > 0;
    }

    public Plan plan() {
        List<Parameters> keys = orderBy.stream().map(Key::parameters).toList();
        Parameters parameters = Parameters.NONE
                .with("extent", extent.name())
                .with("bounds", bounds)
                .with("partition_by", partitionBy)
                .with("order_by", keys)
                .with("numbering", number == null ? null : number.numbering.name())
                .with("offset", offset)
                .with("limit", limit);
        return Plan.carrying(
                KIND,
                parameters,
                List.of(input),
                number == null ? Schema.EMPTY : Schema.of(new Field(number.column, Type.BIGINT)));
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        extent.declare(properties);
        if (extent.keepsChanging()) {
            properties.retracts(true);
        }
        properties.delay(0, extent == RowGrouping.INSTANT ? EventTime.END : 0);
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        Stream<Expression> compared =
                Stream.concat(partitionBy.stream(), orderBy.stream().map(Key::expression));
        return Stream.concat(Stream.concat(wanted.stream(), bounds.stream()), Expression.columnsOf(compared));
    }
}
