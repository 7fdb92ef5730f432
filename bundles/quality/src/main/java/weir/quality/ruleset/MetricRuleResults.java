package weir.quality.ruleset;

import java.util.Arrays;
import java.util.BitSet;
import org.apache.jena.shared.JenaException;
import org.jspecify.annotations.Nullable;

/** What some rules make of a batch of rows. */
public final class MetricRuleResults {
    /** Each row's least value, or NaN if no rule gave one. */
    public final double[] values;

    public final BitSet failed = new BitSet();

    private @Nullable String firstFault;

    public MetricRuleResults(int rows) {
        values = new double[rows];
        Arrays.fill(values, Double.NaN);
    }

    /** A builtin threw, as on a division by zero, so that the row cannot be judged. */
    public void fail(int row, RuntimeException fault) {
        failed.set(row);
        firstFault = firstFault == null ? String.valueOf(fault.getMessage()) : firstFault;
    }

    public @Nullable String firstFault() {
        return firstFault;
    }

    /** That of two batches, one after the other. */
    public MetricRuleResults followedBy(MetricRuleResults later) {
        var both = new MetricRuleResults(values.length + later.values.length);
        System.arraycopy(values, 0, both.values, 0, values.length);
        System.arraycopy(later.values, 0, both.values, values.length, later.values.length);
        both.failed.or(failed);
        later.failed.stream().forEach(row -> both.failed.set(values.length + row));
        both.firstFault = firstFault == null ? later.firstFault : firstFault;
        return both;
    }

    /** Whether an exception from a builtin is about the row's values alone. */
    public static boolean isOfRow(RuntimeException fault) {
        return fault instanceof ArithmeticException
                || fault instanceof IllegalArgumentException
                || fault instanceof JenaException
                || fault instanceof ClassCastException;
    }
}
