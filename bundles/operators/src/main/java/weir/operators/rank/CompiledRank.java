package weir.operators.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.Rank;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** A rank step, compiled once for all its windows. */
final class CompiledRank {
    final List<Type> inputTypes;
    final List<Type> partitionTypes;
    final List<Evaluator> partitionBy;
    final List<Evaluator> orderBy;
    /** Of rows that are nothing but the values of {@link #orderBy}. */
    final RankRowOrder keyOrder;

    /** The keys of either kind that are no column of the input. A keyed row has them after its own columns. */
    final List<Evaluator> computedKeys;

    final List<Type> keyedTypes;
    final int[] partitionColumns;
    final RankRowOrder keyedOrder;
    /** Of keyed rows, by their partitions' keys. */
    final RankRowOrder partitionOrder;

    final Rank.Numbering numbering;
    final long offset;
    /** How many of a partition's first rows matter. */
    final long depth;
    /** No row with a higher number is wanted. */
    final long lastNumber;

    private final boolean givesNumber;

    CompiledRank(Plan step, OperatorContext context) {
        Rank rank = Rank.of(step);
        Schema input = rank.input().schema();
        List<Expression> sortKeys =
                rank.orderBy().stream().map(Rank.Key::expression).toList();
        inputTypes = input.types();
        partitionTypes = rank.partitionBy().stream().map(Expression::type).toList();
        partitionBy = context.compile(rank.partitionBy(), input);
        orderBy = context.compile(sortKeys, input);
        keyOrder = new RankRowOrder(rank.orderBy());

        List<Expression> computed = Stream.concat(rank.partitionBy().stream(), sortKeys.stream())
                .filter(key -> !(key instanceof Expression.Reference))
                .toList();
        computedKeys = context.compile(computed, input);
        keyedTypes = Stream.concat(inputTypes.stream(), computed.stream().map(Expression::type))
                .toList();
        partitionColumns = columnsOf(rank.partitionBy(), input, computed);
        keyedOrder = new RankRowOrder(rank.orderBy(), columnsOf(sortKeys, input, computed));
        partitionOrder = new RankRowOrder(
                rank.partitionBy().stream()
                        .map(key -> new Rank.Key(key, false, false))
                        .toList(),
                partitionColumns);

        Rank.Ordinal number = rank.number();
        givesNumber = number != null;
        numbering = number == null ? Rank.Numbering.ROW_NUMBER : number.numbering();
        offset = rank.offset();
        Long limit = rank.limit();
        depth = limit == null || limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + limit;
        lastNumber = RankKind.lastNumber(step);
    }

    private static int[] columnsOf(List<Expression> keys, Schema input, List<Expression> computed) {
        return keys.stream()
                .mapToInt(key -> key instanceof Expression.Reference column
                        ? input.names().indexOf(column.name())
                        : input.size() + computed.indexOf(key))
                .toArray();
    }

    boolean numbersTiesAlike() {
        return numbering != Rank.Numbering.ROW_NUMBER;
    }

    /** Whether some of so many rows may lie beyond the limits. */
    boolean mayCut(long rows) {
        return Math.min(depth, lastNumber) < rows;
    }

    /** The columns of the result, given those of its rows and their numbers. */
    List<Column> resultColumns(List<Column> rows, long[] numbers) {
        var columns = new ArrayList<>(rows);
        if (givesNumber) {
            columns.add(new LongColumn(Type.BIGINT, numbers, null));
        }
        return columns;
    }
}
