package weir.kit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.operator.Lineage;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.operator.Reach;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/**
 * Holds an operator to its lineage. Once its input has ended, each row must have given one, or at most one if it drops rows. A new
 * operator that gets only the rows which the lineage names must do the same with it.
 */
final class DeclaredLineageCheck implements Operator {
    /** Of a longer input, rows at even distances are tried. */
    private static final int MOST_TRIED = 64;

    /** The stock steps whose columns speak of the run and not of the data, and the pair that takes a relation's retractions around others. */
    private static final Set<String> EXEMPT = Set.of(
            "label", SheddingSteps.CHOOSE, SheddingSteps.NUMBER, SheddingSteps.KIND, "insertions", "retractions");

    private final Plan step;
    private final Lineage lineage;
    private final Operator operator;
    private final Supplier<Operator> maker;
    private final OperatorContext context;
    private final List<List<Batch>> taken = new ArrayList<>();
    private final List<Batch> given = new ArrayList<>();

    /** @param maker makes further operators for the step */
    DeclaredLineageCheck(
            Plan step, Lineage lineage, Operator operator, Supplier<Operator> maker, OperatorContext context) {
        this.step = step;
        this.lineage = lineage;
        this.operator = operator;
        this.maker = maker;
        this.context = context;
        step.inputs().forEach(input -> taken.add(new ArrayList<>()));
    }

    static boolean appliesTo(Plan step, Lineage lineage) {
        return lineage.isPerRow() && !(lineage instanceof Project) && !EXEMPT.contains(step.kind());
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        taken.get(input).add(rows);
        operator.accept(input, rows, keeping(given, out));
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        operator.lose(input, losses, keeping(given, out));
    }

    @Override
    public long advance(long watermark, Output out) {
        long own = operator.advance(watermark, keeping(given, out));
        if (watermark == EventTime.END) {
            check(RowBuffer.concat(step.input().schema().types(), taken.get(0)));
        }
        return own;
    }

    private void check(Batch rows) {
        require(step.carriedInputs() == 1, "it does not carry its first input's columns");
        var added = new HashMap<BoxedRow, Deque<List<@Nullable Object>>>();
        Batch results = RowBuffer.concat(step.schema().types(), given);
        require(
                lineage.dropsRows() || results.size() == rows.size(),
                "it gave " + results.size() + " rows for " + rows.size());
        for (int row = 0; row < results.size(); row++) {
            added.computeIfAbsent(carried(results, row), unused -> new ArrayDeque<>())
                    .add(added(results, row));
        }
        var earlier = new EarlierRows(rows);
        var copies = new HashMap<BoxedRow, Integer>();
        IntStream.range(0, rows.size()).forEach(row -> copies.merge(carried(rows, row), 1, Integer::sum));
        for (int row = 0; row < rows.size(); row++) {
            List<@Nullable Object> own =
                    added.getOrDefault(carried(rows, row), new ArrayDeque<>()).poll();
            require(
                    own != null || lineage.dropsRows(),
                    "it did not give the row " + rows.row(row) + " unchanged and at its own time");
            // Of equal rows, the result does not show which were dropped.
            boolean canBeTried = lineage.dropsRows()
                    ? copies.getOrDefault(carried(rows, row), 0) == 1
                    : step.own().size() > 0;
            if (canBeTried && row % (rows.size() / MOST_TRIED + 1) == 0) {
                List<@Nullable Object> alone = addedToLast(rows.take(earlier.upTo(row)));
                require(
                        own == null ? alone == null : (alone != null && isNear(own, alone)),
                        "it added " + own + " to the row " + rows.row(row) + ", but " + alone
                                + " when it was given only what that lineage names"
                                + (lineage.dropsRows() ? "; null is a dropped row" : ""));
            }
            earlier.pass(row);
        }
        require(added.values().stream().allMatch(Deque::isEmpty), "it gave a row that it did not get");
    }

    /** Null if the last row is dropped. */
    private @Nullable List<@Nullable Object> addedToLast(Batch rows) {
        Batch results = resultsOf(rows);
        int ofEarlier = lineage.keepsEachRow() || rows.size() == 1
                ? rows.size() - 1
                : resultsOf(rows.slice(0, rows.size() - 1)).size();
        return results.size() == ofEarlier + 1 ? added(results, ofEarlier) : null;
    }

    private Batch resultsOf(Batch rows) {
        Operator fresh = maker.get();
        var results = new ArrayList<Batch>();
        Output out = keeping(results, null);
        for (int input = 1; input < taken.size(); input++) {
            for (Batch table : Scan.readsOnlyTables(step.inputs().get(input)) ? taken.get(input) : List.<Batch>of()) {
                fresh.accept(input, table, out);
            }
        }
        Set<String> reads = lineage.reads();
        List<String> keys = lineage.history().map(Lineage.History::keys).orElse(List.of());
        List<String> names = step.input().schema().names();
        List<Column> shown = IntStream.range(0, names.size())
                .mapToObj(
                        column -> reads == null || reads.contains(names.get(column)) || keys.contains(names.get(column))
                                ? rows.column(column)
                                : Column.repeat(rows.column(column).type(), null, rows.size()))
                .toList();
        fresh.accept(0, new Batch(shown, rows.times(), rows.retractions()), out);
        fresh.advance(EventTime.END, out);
        return RowBuffer.concat(step.schema().types(), results);
    }

    private BoxedRow carried(Batch rows, int row) {
        return BoxedRow.of(rows.columns().subList(0, step.input().schema().size()), row)
                .plus(BoxedRow.ofValues(rows.times()[row]));
    }

    private List<@Nullable Object> added(Batch results, int row) {
        return results.row(row)
                .subList(step.input().schema().size(), step.schema().size());
    }

    /** A running sum keeps the rounding errors of rows that have left it. */
    private boolean isNear(List<@Nullable Object> one, List<@Nullable Object> other) {
        return IntStream.range(0, step.own().size())
                .allMatch(column -> Objects.equals(one.get(column), other.get(column))
                        || (one.get(column) instanceof Double first
                                && other.get(column) instanceof Double second
                                && Math.abs(first - second) <= 1e-9 * Math.max(1, Math.abs(first))));
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(
                    "the " + step.kind() + " operator contradicts its lineage " + lineage + ": " + otherwise);
        }
    }

    private static Output keeping(List<Batch> kept, @Nullable Output out) {
        return new Output() {
            @Override
            public void emit(Batch rows) {
                if (!rows.isEmpty()) {
                    kept.add(rows);
                }
                if (out != null) {
                    out.emit(rows);
                }
            }

            @Override
            public void lose(Losses losses) {
                if (out != null) {
                    out.lose(losses);
                }
            }
        };
    }

    /** The rows passed so far that later ones may read, by their keys. */
    private final class EarlierRows {
        private final Batch rows;
        private final Reach reach;
        private final List<Column> keys;
        private final @Nullable BooleanColumn counted;
        private final Map<BoxedRow, List<Integer>> byKeys = new HashMap<>();

        EarlierRows(Batch rows) {
            Lineage.History history = lineage.history().orElse(new Lineage.History(List.of(), new Reach.Rows(0)));
            this.rows = rows;
            reach = history.reach();
            keys = rows.columns(step.input().schema().indexesOf(history.keys()));
            counted = reach instanceof Reach.Rows latest && latest.count() > 0 && !rows.isEmpty()
                    ? (BooleanColumn)
                            context.compile(latest.counted(), step.input().schema())
                                    .evaluate(rows)
                    : null;
        }

        void pass(int row) {
            if (counts(row)) {
                byKeys.computeIfAbsent(BoxedRow.of(keys, row), unused -> new ArrayList<>())
                        .add(row);
            }
        }

        /** Those that a row may read, and then itself. */
        int[] upTo(int row) {
            List<Integer> known = counts(row) ? byKeys.getOrDefault(BoxedRow.of(keys, row), List.of()) : List.of();
            return IntStream.concat(
                            known.stream()
                                    .skip(
                                            reach instanceof Reach.Rows latest
                                                    ? Math.max(0, known.size() - latest.count())
                                                    : 0)
                                    .mapToInt(Integer::intValue)
                                    .filter(other -> !(reach instanceof Reach.Time time)
                                            || rows.times()[row] - rows.times()[other] < time.length()),
                            IntStream.of(row))
                    .toArray();
        }

        private boolean counts(int row) {
            return counted == null || counted.isTrue(row);
        }
    }

    @Override
    public long deadline() {
        return operator.deadline();
    }

    @Override
    public int stateVersion() {
        return operator.stateVersion();
    }

    @Override
    public void save(StateWriter out) {
        operator.save(out);
    }

    @Override
    public void restore(StateReader in) {
        operator.restore(in);
    }

    @Override
    public long footprint() {
        return operator.footprint();
    }
}
