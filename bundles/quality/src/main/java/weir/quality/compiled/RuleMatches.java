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
record RuleMatches(int[] rows, @Nullable RuleTerm[] terms) {
    int size() {
        return rows.length;
    }

    RuleTerm term(int variable) {
        return Objects.requireNonNull(terms[variable]);
    }

    RuleMatches with(int variable, RuleTerm term) {
        @Nullable RuleTerm[] more = terms.clone();
        more[variable] = term;
        return new RuleMatches(rows, more);
    }

    /** The matches at the first so many of some indexes. */
    RuleMatches take(int[] indexes, int count) {
        int[] taken = count == indexes.length ? indexes : Arrays.copyOf(indexes, count);
        @Nullable RuleTerm[] kept = new RuleTerm[terms.length];
        for (int variable = 0; variable < terms.length; variable++) {
            RuleTerm term = terms[variable];
            kept[variable] = term == null ? null : term.take(taken);
        }
        return new RuleMatches(take(rows, taken), kept);
    }

    RuleMatches where(IntPredicate test) {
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
