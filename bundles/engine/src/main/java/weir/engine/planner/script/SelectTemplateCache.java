package weir.engine.planner.script;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.support.script.PlanTemplateWithConstants;

/** Binds once the selects that differ only in constants which they compare with columns. */
final class SelectTemplateCache {
    private static final int MOST_KEPT = 4096;
    private static final Set<String> CONNECTIVES = Set.of("and", "or", "not");
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=", "in");

    /** The selects that have the same text around their constants. */
    private static final class SimilarSelects {
        final List<Object> firstConstants;

        /** The constants that have been other than the first's, for which the template has placeholders. */
        final BitSet varying = new BitSet();

        @Nullable
        Plan template;

        boolean refused;

        SimilarSelects(List<Object> firstConstants) {
            this.firstConstants = firstConstants;
        }
    }

    private final Map<List<String>, SimilarSelects> byPieces = new HashMap<>();

    /**
     * Empty if the select must be bound by itself, as the first of its kind is.
     *
     * @param binder gives the plan of a text
     */
    Optional<PlanTemplateWithConstants> find(String text, Function<String, Plan> binder) {
        if (PlanTemplateWithConstants.mayHavePlaceholder(text)) {
            return Optional.empty();
        }
        ParameterisedSelectText pattern = ParameterisedSelectText.of(text);
        SimilarSelects similar = byPieces.get(pattern.pieces());
        if (similar == null) {
            if (byPieces.size() == MOST_KEPT) {
                byPieces.clear();
            }
            byPieces.put(pattern.pieces(), new SimilarSelects(pattern.constants()));
            return Optional.empty();
        }
        var constants = new ArrayList<Object>();
        for (int index = 0; index < pattern.constants().size(); index++) {
            Object constant = pattern.constants().get(index);
            if (!similar.varying.get(index) && !constant.equals(similar.firstConstants.get(index))) {
                similar.varying.set(index);
                similar.template = null;
            }
            if (similar.varying.get(index)) {
                constants.add(constant);
            }
        }
        if (similar.template == null && !similar.refused) {
            similar.template = templateOf(pattern, similar.varying, constants, binder.apply(text), binder);
            similar.refused = similar.template == null;
        }
        return Optional.ofNullable(similar.template)
                .map(template -> new PlanTemplateWithConstants(template, constants));
    }

    /** Null unless binding does nothing with those constants but put them into comparisons. */
    private static @Nullable Plan templateOf(
            ParameterisedSelectText pattern,
            BitSet varying,
            List<Object> constants,
            Plan own,
            Function<String, Plan> binder) {
        Plan template;
        try {
            template = binder.apply(pattern.with(index -> varying.get(index)
                    ? PlanTemplateWithConstants.placeholder(
                            varying.get(0, index).cardinality())
                    : pattern.constants().get(index)));
        } catch (ScriptException noTimeOrSuch) {
            return null;
        }
        List<Integer> compared = template.steps().stream()
                .filter(step -> step.is(Filter.KIND) || step.is(Join.KIND))
                .flatMap(step -> step.parameters().expressions().stream())
                .flatMap(SelectTemplateCache::comparedWithColumns)
                .map(PlanTemplateWithConstants::numberOf)
                .filter(number -> number != PlanTemplateWithConstants.NO_PLACEHOLDER)
                .toList();
        boolean fits = placeholdersIn(own) == 0
                && placeholdersIn(template) == compared.size()
                && Set.copyOf(compared).size() == constants.size()
                && new PlanTemplateWithConstants(template, constants).filled().equals(own);
        return fits ? template : null;
    }

    private static long placeholdersIn(Plan plan) {
        return plan.steps().stream()
                .flatMap(step -> step.parameters().expressions().stream())
                .flatMap(expression -> expression.parts().stream())
                .filter(part -> PlanTemplateWithConstants.numberOf(part) != PlanTemplateWithConstants.NO_PLACEHOLDER)
                .count();
    }

    private static Stream<Expression> comparedWithColumns(Expression condition) {
        if (!(condition instanceof Expression.Call call)) {
            return Stream.empty();
        }
        if (CONNECTIVES.contains(call.function())) {
            return call.arguments().stream().flatMap(SelectTemplateCache::comparedWithColumns);
        }
        return COMPARISONS.contains(call.function()) && call.arguments().get(0) instanceof Expression.Reference
                ? call.arguments().stream()
                : Stream.empty();
    }
}
