package weir.api.algebra;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.syntax.JoinType;

/**
 * Joins each left row with the one right row of its keys that is nearest to it on one side. Of several that are as near, it takes the
 * last to come where it looks back, and the first where it looks ahead. It carries the columns of both inputs, whose names differ.
 *
 * @param keepsLeft whether a row with no match is given, with NULLs
 * @param nearest a call of {@code <}, {@code <=}, {@code >} or {@code >=}, on a value of the left row and then one of the right
 * @param lag for {@link Mode#BY_TIME}: the comparison holds just where the right row's event time is earlier by this or more
 */
public record AsofJoin(
        Plan left,
        Plan right,
        boolean keepsLeft,
        List<Expression> leftKeys,
        List<Expression> rightKeys,
        Expression.Call nearest,
        Mode mode,
        long lag)
        implements Lineage {
    public static final String KIND = "asof_join";

    /** When a left row's match is known. */
    public enum Mode {
        /** At once, since the right input is a table and the left is none. */
        LOOKUP,
        /** When the watermark has passed the row. */
        BY_TIME,
        /** When the inputs end. */
        WHOLE
    }

    public static AsofJoin of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new AsofJoin(
                plan.input(),
                plan.inputs().get(1),
                parameters.flag("keeps_left"),
                parameters.list("left_keys", Expression.class),
                parameters.list("right_keys", Expression.class),
                (Expression.Call) parameters.expression("nearest"),
                Mode.valueOf(parameters.text("mode")),
                parameters.integer("lag"));
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("keeps_left", keepsLeft)
                .with("left_keys", leftKeys)
                .with("right_keys", rightKeys)
                .with("nearest", nearest)
                .with("mode", mode.name())
                .with("lag", lag);
        return new Plan(KIND, parameters, List.of(left, right), 2, Schema.EMPTY);
    }

    /** The keys of an input, and last its side of the comparison. */
    public List<Expression> operands(int input) {
        return Stream.concat(
                        (input == 0 ? leftKeys : rightKeys).stream(),
                        Stream.of(nearest.arguments().get(input)))
                .toList();
    }

    /** The join that gives every pair which meets the condition, and not just the nearest. */
    public Join allPairs() {
        Stream<Expression> equalities = IntStream.range(0, leftKeys.size())
                .mapToObj(
                        key -> new Expression.Call("=", List.of(leftKeys.get(key), rightKeys.get(key)), Type.BOOLEAN));
        return new Join(
                left,
                right,
                keepsLeft ? JoinType.LEFT : JoinType.INNER,
                Expression.allOf(Stream.concat(equalities, Stream.of(nearest)).toList()),
                mode == Mode.LOOKUP ? null : RowGrouping.WHOLE,
                mode == Mode.LOOKUP ? Join.Side.RIGHT : Join.Side.NEITHER,
                List.of());
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.ignoresOtherColumns();
        if (!properties.input(0).isTable()) {
            properties.delay(0, 0);
        }
        if (mode != Mode.LOOKUP) {
            properties.holdsRowsBack().sortsByTime();
        }
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return Stream.concat(
                wanted.stream(), Expression.columnsOf(Stream.concat(operands(0).stream(), operands(1).stream())));
    }
}
