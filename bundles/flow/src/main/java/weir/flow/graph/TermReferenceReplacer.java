package weir.flow.graph;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;

/** Replaces the references in terms. */
final class TermReferenceReplacer {
    private final Function<Term.Reference, Term> replacement;
    private final Set<Term> soleArguments = new HashSet<>();
    private final boolean keepsNames;
    private boolean sawOver;

    /** @param keepsNames whether names mean the same afterwards, so that a subquery, whose own names are not known here, can stay as it is */
    TermReferenceReplacer(Function<Term.Reference, Term> replacement, boolean keepsNames) {
        this.keepsNames = keepsNames;
        this.replacement = replacement;
    }

    boolean sawOver() {
        return sawOver;
    }

    /** Whether a reference that is being replaced is all that some call is given. */
    boolean isSoleArgument(Term.Reference reference) {
        return soleArguments.contains(reference);
    }

    Term apply(Term term) {
        if (term instanceof Term.Reference reference) {
            return replacement.apply(reference);
        }
        if (!keepsNames
                && (term instanceof Term.Relation || term instanceof Term.Exists || term instanceof Term.Quantified)) {
            throw new ScriptException(
                    term.place(),
                    "a subquery cannot follow a map or an aggregate in an open window, nor stand between a window and a join;"
                            + " use join(..., matching => semi), or put view(...) before it");
        }
        if (term instanceof Term.Cast cast) {
            return new Term.Cast(apply(cast.operand()), cast.type(), cast.orNull(), cast.place());
        }
        if (term instanceof Term.Case choice) {
            var branches = choice.branches().stream()
                    .map(branch -> new Term.When(apply(branch.condition()), apply(branch.result())));
            return new Term.Case(branches.toList(), optional(choice.otherwise()), choice.place());
        }
        if (term instanceof Term.Call call) {
            if (call.arguments().size() == 1 && call.arguments().get(0) instanceof Term.Reference sole) {
                soleArguments.add(sole);
            }
            return new Term.Call(
                    call.function(),
                    all(call.arguments()),
                    call.distinct(),
                    optional(call.filter()),
                    over(call.over()));
        }
        return term;
    }

    private Term.@Nullable Over over(Term.@Nullable Over over) {
        if (over == null) {
            return null;
        }
        sawOver = true;
        var keys = over.orderBy().stream()
                .map(key -> new Term.Ordering(apply(key.term()), key.descending(), key.nullsFirst()));
        return new Term.Over(all(over.partitionBy()), keys.toList(), over.frame(), over.ignoreNulls());
    }

    private @Nullable Term optional(@Nullable Term term) {
        return term == null ? null : apply(term);
    }

    private List<Term> all(List<Term> terms) {
        var replaced = new ArrayList<Term>();
        for (Term term : terms) {
            replaced.add(apply(term));
        }
        return replaced;
    }
}
