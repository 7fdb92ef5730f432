package weir.operators.join;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Join;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.syntax.JoinType;
import weir.operators.relational.WindowBounds;
import weir.support.rows.BoxedRow;

/** A join's condition, compiled as keys that must be equal and a rest that is tested on each pair. */
final class CompiledJoinCondition {
    static final int LEFT = 0;
    static final int RIGHT = 1;
    static final int INSTANTS = 2;

    /**
     * The places of the pairs that match, in their order. One for which the condition has no answer is set aside. It is among them, so that
     * an outer join does not call its rows unmatched, and is not given.
     */
    record MatchingPairs(int[] places, BitSet unanswered) {
        private static final BitSet ALL_ANSWERED = new BitSet();

        boolean isGiven(int place) {
            return !unanswered.get(place);
        }
    }

    final List<Type> keyTypes;
    /** It takes the columns of {@link #readByRest} alone, the left ones first. */
    final @Nullable Evaluator rest;

    private final List<int[]> readByRest;

    private final JoinType type;
    private final OperatorContext context;
    private final Schema pairColumns;
    private final List<Type> pairTypes;
    private final List<Schema> schemas;
    private final List<List<Evaluator>> keys;
    private final List<int[]> bounds;

    CompiledJoinCondition(Join join, OperatorContext context) {
        type = join.type();
        Schema left = join.left().schema();
        Schema right = join.right().schema();
        schemas = List.of(left, right);
        this.context = context;
        pairColumns = left.plus(right);
        pairTypes = pairColumns.types();
        JoinCondition condition = JoinCondition.of(join);
        List<Expression> others = condition.rest();
        keyTypes = condition.leftKeys().stream().map(Expression::type).toList();
        keys = List.of(context.compile(condition.leftKeys(), left), context.compile(condition.rightKeys(), right));
        Set<String> read = Expression.allOf(others).columns();
        List<List<String>> names = schemas.stream()
                .map(schema -> schema.names().stream().filter(read::contains).toList())
                .toList();
        readByRest = List.of(left.indexesOf(names.get(LEFT)), right.indexesOf(names.get(RIGHT)));
        rest = others.isEmpty()
                ? null
                : context.compile(
                        Expression.allOf(others), left.select(names.get(LEFT)).plus(right.select(names.get(RIGHT))));
        bounds = schemas.stream()
                .map(schema -> schema.indexesOf(
                        join.bounds().stream().filter(schema::has).toList()))
                .toList();
    }

    static int other(int side) {
        return 1 - side;
    }

    List<Type> types(int side) {
        return schemas.get(side).types();
    }

    /** Whether the side's rows are given even without a match. */
    boolean keeps(int side) {
        return side == LEFT ? type.keepsLeft() : type.keepsRight();
    }

    /** Those of a side's columns that the rest of the condition reads. */
    List<Column> readByRest(int side, List<Column> columns) {
        return IntStream.of(readByRest.get(side)).mapToObj(columns::get).toList();
    }

    /** Tests the pairs that a row makes as it comes or, if it is a retraction, leaves. */
    MatchingPairs test(List<BoxedRow> pairs, long time, boolean retraction) {
        if (rest == null || pairs.isEmpty()) {
            return new MatchingPairs(IntStream.range(0, pairs.size()).toArray(), MatchingPairs.ALL_ANSWERED);
        }
        Batch rows = Batch.at(time, BoxedRow.toColumns(pairTypes, pairs), pairs.size());
        return test(rows.with(readByRest(rows.columns())), () -> {
            var signs = new boolean[pairs.size()];
            Arrays.fill(signs, retraction);
            return new Batch(rows.columns(), rows.times(), signs);
        });
    }

    /**
     * @param read the columns that the rest of the condition reads
     * @param whole the same pairs with all their columns, which only one with no answer needs
     */
    MatchingPairs test(Batch read, Supplier<Batch> whole) {
        try {
            return new MatchingPairs(meeting(read), MatchingPairs.ALL_ANSWERED);
        } catch (RunException inSomePair) {
            Batch pairs = whole.get();
            int[] answered = context.setAsideFailing(
                    pairs, pairColumns, piece -> meeting(piece.with(readByRest(piece.columns()))));
            var unanswered = new BitSet();
            unanswered.set(0, read.size());
            IntStream.of(answered).forEach(unanswered::clear);
            IntStream met = answered.length == 0
                    ? IntStream.empty()
                    : IntStream.of(meeting(read.take(answered))).map(place -> answered[place]);
            return new MatchingPairs(
                    IntStream.concat(met, unanswered.stream()).sorted().toArray(), unanswered);
        }
    }

    private int[] meeting(Batch read) {
        return ((BooleanColumn) Objects.requireNonNull(rest).evaluate(read)).trueRows();
    }

    private List<Column> readByRest(List<Column> pairs) {
        int width = schemas.get(LEFT).size();
        var read = new ArrayList<>(readByRest(LEFT, pairs));
        read.addAll(readByRest(RIGHT, pairs.subList(width, pairs.size())));
        return read;
    }

    List<Column> keysOf(int side, Batch rows) {
        return Evaluator.evaluateAll(keys.get(side), rows);
    }

    /** What stands for a side where it has no match: NULLs, but for its window's bounds. */
    BoxedRow absent(int side, WindowBounds frame) {
        return BoxedRow.ofNulls(schemas.get(side).size()).with(bounds.get(side), frame.bounds());
    }

    /** Rows of a side that have no match, as an outer join gives them. */
    Batch unmatched(int side, Batch rows, WindowBounds window) {
        List<BoxedRow> others = Collections.nCopies(rows.size(), absent(other(side), window));
        return beside(side, rows, BoxedRow.toColumns(types(other(side)), others));
    }

    /** One side's rows with the other's columns, in the join's order. */
    static Batch beside(int side, Batch rows, List<Column> others) {
        return side == LEFT ? rows.plus(others) : rows.with(others).plus(rows.columns());
    }
}
