package weir.quality.steps;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.keys.KeyIndex;
import weir.support.keys.SortableEncoding;

/** Judges each value that is not NULL by the previous one of its key, and by how often that has come in succession. */
public final class PreviousValueTracker implements Operator {
    private static final String VALUE = "value";
    private static final String PER = "per";
    private static final String WITHIN = "within";
    private static final int FEWEST_KEYS_SWEPT = 1024;

    /** A key's words: its last value's bits, the length of that value's run (0 for no history), and its time. */
    private static final int LAST = 0;

    private static final int RUN = 1;
    private static final int TIME = 2;
    private static final int WIDTH = 3;

    private final Evaluator value;
    private final List<Evaluator> per;
    private final List<Type> keyTypes;
    private final long within;
    private final long stuckFrom;
    private final double longestJump;
    private KeyIndex keys;
    private long[] words = {};

    /** Each key's last value, if the values are texts. */
    private @Nullable String[] texts = {};

    private int sweepAt = FEWEST_KEYS_SWEPT;

    private PreviousValueTracker(Plan step, OperatorContext context, long stuckFrom, double longestJump) {
        List<Expression> keyColumns = step.parameters().list(PER, Expression.class);
        value = context.compile(
                step.parameters().expression(VALUE), step.input().schema());
        per = context.compile(keyColumns, step.input().schema());
        keyTypes = keyColumns.stream().map(Expression::type).toList();
        within = step.parameters().find(WITHIN, Long.class).orElse(Long.MAX_VALUE);
        keys = new KeyIndex(keyTypes);
        this.stuckFrom = stuckFrom;
        this.longestJump = longestJump;
    }

    /** @param within the longest silence that a key's history outlasts; null for any */
    public static Parameters parameters(Expression value, List<Expression> per, @Nullable Long within) {
        return Parameters.NONE.with(VALUE, value).with(PER, per).with(WITHIN, within);
    }

    static Operator ofRuns(Plan step, OperatorContext context, long stuckFrom) {
        return new PreviousValueTracker(step, context, stuckFrom, Double.NaN);
    }

    static Operator ofJumps(Plan step, OperatorContext context, double longestJump) {
        return new PreviousValueTracker(step, context, 0, longestJump);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        int[] ids = keys.add(Evaluator.evaluateAll(per, rows), rows.size());
        if (keys.size() * WIDTH > words.length) {
            words = Arrays.copyOf(words, keys.size() * 2 * WIDTH);
        }
        Column values = value.evaluate(rows);
        out.emit(rows.plus(List.of(
                stuckFrom > 0
                        ? runs(ids, SortableEncoding.encode(values), rows.times())
                        : jumps(ids, (DoubleColumn) values, rows.times()))));
    }

    private Column runs(int[] ids, Column values, long[] times) {
        long[] state = words;
        boolean[] nulls = values.nulls();
        long[] bits = values instanceof StringColumn strings ? changesOf(ids, strings) : bitsOf(values);
        var verdicts = new double[ids.length];
        for (int row = 0; row < ids.length; row++) {
            if (nulls == null || !nulls[row]) {
                int at = ids[row] * WIDTH;
                long run = state[at + LAST] == bits[row] && times[row] - state[at + TIME] <= within
                        ? state[at + RUN] + 1
                        : 1;
                state[at + LAST] = bits[row];
                state[at + RUN] = run;
                state[at + TIME] = times[row];
                verdicts[row] = run < stuckFrom ? 1 : 0;
            }
        }
        return new DoubleColumn(verdicts, nulls);
    }

    private Column jumps(int[] ids, DoubleColumn values, long[] times) {
        long[] state = words;
        var verdicts = new double[ids.length];
        var unjudged = new boolean[ids.length];
        for (int row = 0; row < ids.length; row++) {
            int at = ids[row] * WIDTH;
            unjudged[row] = values.isNull(row) || state[at + RUN] == 0 || times[row] - state[at + TIME] > within;
            if (!values.isNull(row)) {
                verdicts[row] =
                        Math.abs(values.get(row) - Double.longBitsToDouble(state[at + LAST])) <= longestJump ? 1 : 0;
                state[at + LAST] = Double.doubleToRawLongBits(values.get(row));
                state[at + RUN] = 1;
                state[at + TIME] = times[row];
            }
        }
        return new DoubleColumn(verdicts, unjudged);
    }

    /** Numbers that are equal where the values are. */
    private static long[] bitsOf(Column values) {
        if (values instanceof LongColumn longs) {
            return longs.values();
        }
        var bits = new long[values.size()];
        if (values instanceof DoubleColumn doubles) {
            for (int row = 0; row < bits.length; row++) {
                // Adding zero turns -0 into 0.
                bits[row] = Double.doubleToLongBits(doubles.get(row) + 0.0);
            }
        } else {
            Arrays.setAll(bits, row -> ((BooleanColumn) values).get(row) ? 1 : 0);
        }
        return bits;
    }

    /** For each text, how often its key's text has changed so far, which is the same for equal texts in succession. */
    private long[] changesOf(int[] ids, StringColumn values) {
        texts = texts.length < keys.size() ? Arrays.copyOf(texts, keys.size() * 2) : texts;
        var changes = new long[ids.length];
        for (int row = 0; row < ids.length; row++) {
            String text = values.get(row);
            changes[row] = words[ids[row] * WIDTH + LAST];
            if (text != null && !text.equals(texts[ids[row]])) {
                texts[ids[row]] = text;
                changes[row] = ++words[ids[row] * WIDTH + LAST];
            }
        }
        return changes;
    }

    /** Forgets the keys that have been silent for too long, each time that their number has doubled. */
    @Override
    public long advance(long watermark, Output out) {
        if (within != Long.MAX_VALUE && keys.size() >= sweepAt) {
            int[] kept = IntStream.range(0, keys.size())
                    .filter(id -> words[id * WIDTH + RUN] > 0
                            && EventTime.plus(words[id * WIDTH + TIME], within) >= watermark)
                    .toArray();
            var keptWords = new long[kept.length * WIDTH];
            Arrays.setAll(keptWords, index -> words[kept[index / WIDTH] * WIDTH + index % WIDTH]);
            hold(
                    keys.keys(kept),
                    keptWords,
                    texts.length == 0
                            ? texts
                            : StringColumn.plain(texts).take(kept).entries());
        }
        return watermark;
    }

    private void hold(List<Column> heldKeys, long[] heldWords, @Nullable String[] heldTexts) {
        keys = new KeyIndex(keyTypes);
        keys.add(heldKeys, heldWords.length / WIDTH);
        words = heldWords;
        texts = heldTexts;
        sweepAt = Math.max(FEWEST_KEYS_SWEPT, keys.size() * 2);
    }

    @Override
    public void save(StateWriter out) {
        out.writeColumns(keys.keys());
        out.writeLongs(Arrays.copyOf(words, keys.size() * WIDTH));
        out.writeColumn(StringColumn.plain(Arrays.copyOf(texts, Math.min(texts.length, keys.size()))));
    }

    @Override
    public void restore(StateReader in) {
        List<Column> savedKeys = in.readColumns();
        long[] savedWords = in.readLongs();
        var savedTexts = (StringColumn) in.readColumn();
        var plain = new @Nullable String[savedTexts.size()];
        for (int id = 0; id < plain.length; id++) {
            plain[id] = savedTexts.get(id);
        }
        hold(savedKeys, savedWords, plain);
    }

    @Override
    public long footprint() {
        return keys.footprint() + ((long) words.length + texts.length) * Long.BYTES;
    }

    /** What the steps that keep a history have in common. */
    abstract static class HistoryStepKind implements OperatorKind {
        @Override
        public final Lineage lineage(Plan step) {
            var isNull =
                    new Expression.Call("is_null", List.of(step.parameters().expression(VALUE)), Type.BOOLEAN);
            var counted = new Expression.Call("not", List.of(isNull), Type.BOOLEAN);
            long earlierRows = step.parameters()
                            .find(StuckValueMetricOperator.ROWS, Long.class)
                            .orElse(2L)
                    - 1;
            return new Lineage.History(
                    step.parameters().list(PER, Expression.class).stream()
                            .flatMap(key -> key.columns().stream())
                            .toList(),
                    new Reach.Rows(earlierRows, counted),
                    PerRowMetricOperator.columnsReadBy(step));
        }

        @Override
        public final MomentHandling momentHandling(Plan step) {
            return MomentHandling.CARRIED;
        }

        @Override
        public final String explain(Plan step) {
            return step.own().names().get(0) + " := " + step.parameters();
        }

        @Override
        public final boolean growsWithoutBound(Plan step) {
            return !step.parameters().has(WITHIN)
                    && !step.parameters().list(PER, Expression.class).isEmpty();
        }
    }
}
