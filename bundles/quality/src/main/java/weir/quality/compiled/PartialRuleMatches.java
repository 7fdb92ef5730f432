package weir.quality.compiled;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a rule's conditions so far are met.
 *
 * @param rows each match's row, in rising order
 * @param terms the values of the rule's variables, by their numbers
 */
record PartialRuleMatches(int[] rows, @Nullable MetricRuleTerm[] terms) {
    int size() {
        return rows.length;
    }

    MetricRuleTerm term(int variable) {
        return Objects.requireNonNull(terms[variable]);
    }

    PartialRuleMatches with(int variable, MetricRuleTerm term) {
        @Nullable MetricRuleTerm[] more = terms.clone();
        more[variable] = term;
        return new PartialRuleMatches(rows, more);
    }

    /** The matches at the first so many of some indexes. */
    PartialRuleMatches take(int[] indexes, int count) {
        int[] taken = count == indexes.length ? indexes : Arrays.copyOf(indexes, count);
        @Nullable MetricRuleTerm[] kept = new MetricRuleTerm[terms.length];
        for (int variable = 0; variable < terms.length; variable++) {
            MetricRuleTerm term = terms[variable];
            kept[variable] = term == null ? null : term.take(taken);
        }
        return new PartialRuleMatches(take(rows, taken), kept);
    }

    PartialRuleMatches where(IntPredicate test) {
        var kept = new int[size()];
        int count = 0;
        for (int match = 0; match < kept.length; match++) {
            if (test.test(match)) {
                kept[count++] = match;
            }
        }
        return count == kept.length ? this : take(kept, count);
    }

    static int[] take(int[] values, int[] indexes) {
        var taken = new int[indexes.length];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = values[indexes[index]];
        }
        return taken;
    }
}
