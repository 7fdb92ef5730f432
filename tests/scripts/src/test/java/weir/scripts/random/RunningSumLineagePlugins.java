package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Reach;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.BoxedRow;

/**
 * Plug-ins that add the sum of v over the earlier rows of the same k, as far back as their lineage says, in the order in which they come.
 * Some keep only the rows where that sum plus their own v is odd.
 */
public enum RunningSumLineagePlugins implements OperatorKind {
    OF_TWO_ROWS(2, Long.MAX_VALUE),
    OF_NINE_MS(Long.MAX_VALUE, 9),
    OF_ALL(Long.MAX_VALUE, Long.MAX_VALUE),
    OF_NONE_IF_ODD(0, Long.MAX_VALUE),
    OF_ONE_ROW_IF_ODD(1, Long.MAX_VALUE),
    OF_FIVE_MS_IF_ODD(Long.MAX_VALUE, 5);

    private final long count;
    private final long length;

    RunningSumLineagePlugins(long count, long length) {
        this.count = count;
        this.length = length;
    }

    private boolean dropsRows() {
        return name().endsWith("_IF_ODD");
    }

    /** One that drops rows by their history takes none. */
    boolean takesARelation() {
        return !dropsRows() || count == 0;
    }

    String call(String rows) {
        return describe().name() + "(" + rows + ")";
    }

    @Override
    public Description describe() {
        return Description.of(
                "sum_" + name().toLowerCase(Locale.ROOT),
                "Sums earlier rows.",
                Parameter.required("rows", Parameter.Kind.RELATION, "the rows"));
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        return Plan.carrying(
                describe().name(),
                Parameters.NONE,
                List.of(arguments.relations().get(0).plan()),
                Schema.of(new Field("earlier", Type.BIGINT)));
    }

    @Override
    public Lineage lineage(Plan step) {
        Reach reach = count < Long.MAX_VALUE
                ? new Reach.Rows(count)
                : length < Long.MAX_VALUE ? new Reach.Time(length) : new Reach.Everything();
        Lineage basis = count == 0 ? new Lineage.RowByRow(Set.of("v")) : new Lineage.History(List.of("k"), reach);
        return dropsRows() ? new Lineage.Filtering(basis) : basis;
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        int[] read = step.input().schema().indexesOf(List.of("k", "v"));
        return new Operator() {
            /** Each has k, v and its time. */
            private final List<BoxedRow> seen = new ArrayList<>();

            @Override
            public void accept(int input, Batch rows, Output out) {
                var sums = new long[rows.size()];
                for (int index = 0; index < sums.length; index++) {
                    long time = rows.times()[index];
                    BoxedRow row = BoxedRow.of(rows.columns(read), index).plus(BoxedRow.ofValues(time));
                    List<BoxedRow> earlier = seen.stream()
                            .filter(other ->
                                    Objects.equals(other.get(0), row.get(0)) && time - (Long) other.get(2) < length)
                            .toList();
                    sums[index] = earlier.stream()
                            .skip(Math.max(0, earlier.size() - count))
                            .mapToLong(other -> other.get(1) instanceof Long value ? value : 0)
                            .sum();
                    seen.add(row);
                }
                int[] kept = IntStream.range(0, sums.length)
                        .filter(row -> !dropsRows()
                                || (sums[row] + (rows.column(read[1]).value(row) instanceof Long v ? v : 0)) % 2 != 0)
                        .toArray();
                out.emit(rows.plus(List.of(new LongColumn(Type.BIGINT, sums, null)))
                        .take(kept));
            }

            @Override
            public void save(StateWriter out) {
                BoxedRow.write(out, List.of(Type.STRING, Type.BIGINT, Type.BIGINT), seen);
            }

            @Override
            public void restore(StateReader in) {
                seen.addAll(BoxedRow.read(in));
            }

            @Override
            public long footprint() {
                return 0;
            }
        };
    }
}
