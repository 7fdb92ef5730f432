package weir.operators.rank;

import java.util.List;
import weir.api.algebra.Rank;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.support.rows.BoxedRow;

/** A rank step, compiled once for all its windows. */
final class CompiledRank {
    /** Numbers the rows of one partition as they come in order. */
    final class RankCounter {
        private long rows;
        private long firstOfTie;
        private long ties;

        /** Moves on to the next row, and says whether the offset and the limit keep it. */
        boolean next(boolean tiesWithLast) {
            rows++;
            if (!tiesWithLast) {
                firstOfTie = rows;
                ties++;
            }
            return rows > rank.offset() && rows <= depth;
        }

        long number() {
            Rank.Ordinal ordinal = rank.number();
            return switch (ordinal == null ? Rank.Numbering.ROW_NUMBER : ordinal.numbering()) {
                case ROW_NUMBER -> rows;
                case RANK -> firstOfTie;
                case DENSE_RANK -> ties;
            };
        }

        /** Whether the limit keeps no further row. */
        boolean isFull() {
            return rows >= depth;
        }
    }

    final Rank rank;
    final List<Type> inputTypes;
    final List<Evaluator> partitionBy;
    final List<Evaluator> orderBy;
    /** How many of a partition's first rows matter. */
    final long depth;

    CompiledRank(Rank rank, OperatorContext context) {
        this.rank = rank;
        Schema input = rank.input().schema();
        inputTypes = input.types();
        partitionBy = context.compile(rank.partitionBy(), input);
        orderBy = context.compile(
                rank.orderBy().stream().map(Rank.Key::expression).toList(), input);
        Long limit = rank.limit();
        depth = limit == null || limit > Long.MAX_VALUE - rank.offset() ? Long.MAX_VALUE : rank.offset() + limit;
    }

    int compare(List<Column> keys, int one, int other) {
        int order = 0;
        for (int key = 0; order == 0 && key < keys.size(); key++) {
            Column column = keys.get(key);
            order = directed(key, column.compare(one, column, other), column.isNull(one) || column.isNull(other));
        }
        return order;
    }

    int compare(BoxedRow one, BoxedRow other) {
        int order = 0;
        for (int key = 0; order == 0 && key < one.size(); key++) {
            order = directed(key, one.compareAt(key, other), one.get(key) == null || other.get(key) == null);
        }
        return order;
    }

    /** Turns an ascending order with NULLs last into a key's own. */
    private int directed(int key, int ascending, boolean involvesNull) {
        Rank.Key direction = rank.orderBy().get(key);
        return (involvesNull ? direction.nullsFirst() : direction.descending()) ? -ascending : ascending;
    }
}
