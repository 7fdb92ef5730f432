package weir.operators.join.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Join;
import weir.api.algebra.RowGrouping;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.operators.relational.WindowBounds;

/** A join's condition, compiled as keys that must be equal and a rest that is tested on each pair. */
public final class CompiledJoinCondition {
    public static final int LEFT = 0;
    public static final int RIGHT = 1;
    public static final int INSTANTS = 2;

    /**
     * The places of the pairs that match, in their order. One for which the condition has no answer is set aside. It is among them, so that
     * an outer join does not call its rows unmatched, and is not given.
     */
    record MatchingPairs(int[] places, BitSet unanswered) {
        private static final BitSet ALL_ANSWERED = new BitSet();

        boolean isGiven(int place) {
            return !unanswered.get(place);
        }

        int[] given() {
            return unanswered.isEmpty()
                    ? places
                    : IntStream.of(places).filter(this::isGiven).toArray();
        }
    }

    public final List<Type> keyTypes;
    /** It takes the columns of {@link #readByRest} alone, the left ones first. */
    private final @Nullable Evaluator rest;

    private final List<int[]> readByRest;

    private final boolean[] keeps;
    private final List<Boolean> nullsMatch;
    private final boolean keepsTimes;

    /** The number of the {@linkplain Join#mark mark} among the right columns, or -1. */
    private final int mark;

    private final OperatorContext context;
    private final Schema pairColumns;
    private final List<int[]> allColumns;
    private final List<Schema> schemas;
    private final List<List<Type>> types;
    private final List<List<Evaluator>> keys;
    private final List<int[]> bounds;
    private final List<int[]> besideBounds;

    public CompiledJoinCondition(Join join, OperatorContext context) {
        keeps = new boolean[] {join.type().keepsLeft(), join.type().keepsRight()};
        Schema left = join.left().schema();
        Schema right = join.right().schema();
        schemas = List.of(left, right);
        types = List.of(left.types(), right.types());
        this.context = context;
        pairColumns = left.plus(right);
        allColumns = schemas.stream()
                .map(schema -> IntStream.range(0, schema.size()).toArray())
                .toList();
        JoinCondition condition = JoinCondition.of(join);
        List<Expression> others = condition.rest();
        nullsMatch = condition.nullsMatch();
        keepsTimes = join.subquery() != null && join.extent() == RowGrouping.WHOLE;
        String markName = join.mark();
        mark = markName == null ? -1 : right.indexOf(markName);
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
        besideBounds = schemas.stream()
                .map(schema -> IntStream.range(0, schema.size())
                        .filter(column -> !join.bounds().contains(schema.names().get(column)))
                        .toArray())
                .toList();
    }

    public static int other(int side) {
        return 1 - side;
    }

    public List<Type> types(int side) {
        return types.get(side);
    }

    /** Whether the side's rows are given even without a match. */
    public boolean keeps(int side) {
        return keeps[side];
    }

    /** Whether a left row is given once, however many matches it has. */
    public boolean marks() {
        return mark >= 0;
    }

    /** The left rows of a window, at the time that their results have. */
    public Batch timed(Batch rows, WindowBounds window) {
        return keepsTimes ? rows : Batch.at(window.time(), rows.columns(), rows.size());
    }

    /** The right columns of a join that {@link #marks}. They tell nothing of which row matched, so a retraction equals its insertion. */
    List<Column> marked(JoinSideRows rows, int[] slots, WindowBounds window) {
        JoinSideRows masked = new JoinSideRows() {
            @Override
            public List<Column> columns(int[] wanted, int[] given) {
                return IntStream.of(wanted)
                        .mapToObj(column -> column == mark
                                ? rows.columns(new int[] {mark}, given).get(0)
                                : Column.repeat(types(RIGHT).get(column), null, given.length))
                        .toList();
            }

            @Override
            public int[] matches() {
                return rows.matches();
            }
        };
        return columns(RIGHT, masked, slots, window);
    }

    public boolean hasRest() {
        return rest != null;
    }

    public int[] allColumns(int side) {
        return allColumns.get(side);
    }

    /** Those of a side's columns that the rest of the condition reads. */
    int[] readByRest(int side) {
        return readByRest.get(side);
    }

    /** All the columns of a side's rows in some slots. It has its window's bounds even where it has no row. */
    public List<Column> columns(int side, JoinSideRows rows, int[] slots, WindowBounds window) {
        if (window.bounds().size() == 0) {
            return new ArrayList<>(rows.columns(allColumns(side), slots));
        }
        var columns = new Column[types(side).size()];
        int[] places = bounds.get(side);
        for (int bound = 0; bound < places.length; bound++) {
            columns[places[bound]] = Column.repeat(
                    types(side).get(places[bound]), window.bounds().get(bound), slots.length);
        }
        int[] others = besideBounds.get(side);
        List<Column> taken = rows.columns(others, slots);
        for (int index = 0; index < others.length; index++) {
            columns[others[index]] = taken.get(index);
        }
        return new ArrayList<>(Arrays.asList(columns));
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
            int[] answered =
                    context.setAsideFailing(pairs, pairColumns, piece -> meeting(piece.with(readByRest(piece))));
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
        return read.isEmpty()
                ? new int[0]
                : ((BooleanColumn) Objects.requireNonNull(rest).evaluate(read)).trueRows();
    }

    private List<Column> readByRest(Batch pairs) {
        int width = schemas.get(LEFT).size();
        return pairs.columns(IntStream.concat(
                        IntStream.of(readByRest(LEFT)),
                        IntStream.of(readByRest(RIGHT)).map(column -> width + column))
                .toArray());
    }

    public List<Column> keysOf(int side, Batch rows) {
        return Evaluator.evaluateAll(keys.get(side), rows);
    }

    /** As {@link #nullKeys}, for those of this condition's keys in which NULL equals nothing. */
    public boolean @Nullable [] unmatchable(List<Column> keys) {
        var strict = new ArrayList<Column>(keys.size());
        for (int key = 0; key < keys.size(); key++) {
            if (!nullsMatch.get(key)) {
                strict.add(keys.get(key));
            }
        }
        return nullKeys(strict);
    }

    /** Which rows have a NULL in their key, and so match none. Null if there is no such row. */
    public static boolean @Nullable [] nullKeys(List<Column> keys) {
        boolean[] any = null;
        for (Column key : keys) {
            boolean[] nulls = key.nulls();
            if (nulls != null) {
                any = any == null ? new boolean[nulls.length] : any;
                for (int row = 0; row < nulls.length; row++) {
                    any[row] |= nulls[row];
                }
            }
        }
        return any;
    }
}
