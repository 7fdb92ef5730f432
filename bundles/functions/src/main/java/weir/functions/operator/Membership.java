package weir.functions.operator;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.Constants;
import weir.functions.kernel.Definition;
import weir.functions.kernel.Nulls;
import weir.functions.kernel.Site;

/** IN: an OR of equalities, or a look-up if the whole list is constant. */
public final class Membership {
    private Membership() {}

    public static Definition definition() {
        return Definition.of(
                "in",
                "Whether the first value equals any of the others.",
                Signature.forEachType(
                        type -> Signature.of(Type.BOOLEAN, type, type).repeatingLast()),
                Membership::compile);
    }

    private static Evaluator compile(Site site) {
        List<Expression> list =
                site.call().arguments().subList(1, site.arguments().size());
        if (!list.stream()
                .allMatch(item -> item instanceof Expression.Literal
                        || Constants.valueOf(item).isPresent())) {
            return site.byColumn(Membership::compareEach);
        }
        List<Object> members =
                list.stream().flatMap(item -> Constants.valueOf(item).stream()).toList();
        boolean listsNull = members.size() < list.size();
        Function<Column, boolean[]> lookUp = site.type(0) == Type.STRING
                ? amongTexts(new HashSet<>(members))
                : new RankSet(Column.of(site.type(0), members))::containsEach;
        return site.byFirstArgument(values -> {
            boolean[] found = lookUp.apply(values);
            return new BooleanColumn(found, Nulls.union(values.nulls(), listsNull ? Logic.not(found) : null));
        });
    }

    private static Function<Column, boolean[]> amongTexts(Set<Object> members) {
        return texts -> {
            var found = new boolean[texts.size()];
            for (int row = 0; row < found.length; row++) {
                found[row] = members.contains(((StringColumn) texts).get(row));
            }
            return found;
        };
    }

    private static Column compareEach(List<Column> operands, int size) {
        Column value = operands.get(0);
        boolean[] nulls = value.nulls();
        var any = new Verdict(true, size);
        for (Column item : operands.subList(1, operands.size())) {
            any.add(new BooleanColumn(Comparison.EQUAL.test(value, item, size), Nulls.union(nulls, item.nulls())));
        }
        return any.column();
    }
}
