package weir.quality.compiled;

import java.util.Objects;
import java.util.function.IntPredicate;
import weir.api.data.StringColumn;

/**
 * The commonest conditions, as loops whose branches do not depend on the outcome, which a processor cannot foresee. Each keeps the
 * same matches as {@link PartialRuleMatches#where} would.
 */
final class BranchlessRuleFilters {
    /** A number that is further than this share from a constant is on that side of it, however Jena converts the two. */
    private static final double MARGIN = 3e-6;

    /** Below this, a number is finite as a float too. */
    private static final double MODEST = 1e30;

    private BranchlessRuleFilters() {}

    /** Whether {@link #against} can take these terms. */
    static boolean canCompare(MetricRuleTerm variable, MetricRuleTerm constant) {
        return variable.indexes() != null
                && constant.indexes() == null
                && constant.values().sort(0) != RuleTermValues.NO_NUMBER
                && Math.abs(constant.values().real(0)) < MODEST;
    }

    /** @param exactly decides for what is near the constant, huge or no number */
    static PartialRuleMatches against(
            PartialRuleMatches matches,
            MetricRuleTerm variable,
            MetricRuleTerm constant,
            boolean ifLess,
            boolean ifGreater,
            IntPredicate exactly) {
        double limit = constant.values().real(0);
        double margin = MARGIN * Math.abs(limit);
        int keepsLess = ifLess ? 1 : 0;
        int keepsGreater = ifGreater ? 1 : 0;
        RuleTermValues values = variable.values();
        var kept = new int[matches.size()];
        int count = 0;
        double[] reals = values.doubles();
        int[] indexes = Objects.requireNonNull(variable.indexes());
        // A score is mostly just the constant, so the verdict on that is worked out once, and if it fails, runs of it
        // are skipped.
        int keepsEqual = -1;
        for (int match = 0;
                match < kept.length;
                match = keepsEqual == 0 && reals != null ? nextOther(reals, indexes, match + 1, limit) : match + 1) {
            int index = indexes[match];
            double real = reals != null
                    ? reals[index]
                    : values.sort(index) == RuleTermValues.NO_NUMBER ? Double.NaN : values.real(index);
            double excess = real - limit;
            kept[count] = match;
            if (Math.abs(excess) > margin && Math.abs(excess) < MODEST) {
                int less = (int) (Double.doubleToRawLongBits(excess) >>> (Long.SIZE - 1));
                count += (less & keepsLess) | (~less & keepsGreater);
            } else if (reals != null && Double.doubleToRawLongBits(real) == Double.doubleToRawLongBits(limit)) {
                keepsEqual = keepsEqual >= 0 ? keepsEqual : exactly.test(match) ? 1 : 0;
                count += keepsEqual;
            } else if (exactly.test(match)) {
                count++;
            }
        }
        return matches.take(kept, count);
    }

    private static int nextOther(double[] reals, int[] indexes, int from, double usual) {
        int match = from;
        // Zero is left out, since the verdicts on its two signs differ.
        while (match < indexes.length && usual != 0 && reals[indexes[match]] == usual) {
            match++;
        }
        return match;
    }

    static PartialRuleMatches equalTo(
            PartialRuleMatches matches, MetricRuleTerm variable, StringColumn texts, String constant) {
        int hash = constant.hashCode();
        var kept = new int[matches.size()];
        int count = 0;
        for (int match = 0; match < kept.length; match++) {
            int difference = Objects.hashCode(texts.get(variable.index(match))) ^ hash;
            kept[count] = match;
            count += ~(difference | -difference) >>> (Integer.SIZE - 1);
        }
        int equal = 0;
        for (int candidate = 0; candidate < count; candidate++) {
            if (constant.equals(texts.get(variable.index(kept[candidate])))) {
                kept[equal++] = kept[candidate];
            }
        }
        return matches.take(kept, equal);
    }
}
