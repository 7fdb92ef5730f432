package weir.functions.operator;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.StockScalarFunction;

/** IN: an OR of equalities, or a look-up if the whole list is constant. */
public final class InOperator {
    private InOperator() {}

    public static StockScalarFunction definition() {
        return StockScalarFunction.of(
                        "in",
                        "Whether the first value equals any of the others.",
                        Signature.forEachType(InOperator::signature),
                        InOperator::compile)
                .orFor(InOperator::signaturesFor);
    }

    private static Signature signature(Type type) {
        return Signature.of(Type.BOOLEAN, type, type).repeatingLast();
    }

    /** Exact numbers that no one DECIMAL holds are compared as they are. */
    private static List<Signature> signaturesFor(List<Expression> given) {
        if (TypeCoercion.commonType(given).orElse(null) instanceof Type.Decimal common
                && given.stream()
                        .anyMatch(value -> TypeCoercion.isExact(value)
                                && !TypeCoercion.widens(TypeCoercion.asDecimal(value), common))) {
            return List.of(new Signature(
                    Type.BOOLEAN,
                    given.stream()
                            .map(value -> TypeCoercion.isExact(value) ? value.type() : common)
                            .toList(),
                    false));
        }
        return Signature.forCommonType(given, InOperator::signature);
    }

    private static Evaluator compile(FunctionCallSite site) {
        List<Expression> list =
                site.call().arguments().subList(1, site.arguments().size());
        if (site.type(0).isNested()
                || list.stream().anyMatch(item -> item.type() != site.type(0))
                || !list.stream()
                        .allMatch(item -> item instanceof Expression.Literal
                                || ConstantArguments.valueOf(item).isPresent())) {
            return site.byColumn(InOperator::compareEach);
        }
        List<Object> members = list.stream()
                .flatMap(item -> ConstantArguments.valueOf(item).stream())
                .toList();
        boolean listsNull = members.size() < list.size();
        Function<Column, boolean[]> lookUp = !(site.type(0).isHeldInLongs() || site.type(0) == Type.DOUBLE)
                ? amongBoxed(new HashSet<>(members))
                : new ConstantValueSet(Column.of(site.type(0), members))::containsEach;
        return site.byFirstArgument(values -> {
            boolean[] found = lookUp.apply(values);
            return new BooleanColumn(
                    found, NullMaskOperations.union(values.nulls(), listsNull ? BooleanOperators.not(found) : null));
        });
    }

    private static Function<Column, boolean[]> amongBoxed(Set<Object> members) {
        return values -> {
            var found = new boolean[values.size()];
            for (int row = 0; row < found.length; row++) {
                found[row] = members.contains(values.value(row));
            }
            return found;
        };
    }

    private static Column compareEach(List<Column> operands, int size) {
        Column value = operands.get(0);
        boolean[] nulls = value.nulls();
        var any = new AndOrCombiner(true, size);
        for (Column item : operands.subList(1, operands.size())) {
            any.add(new BooleanColumn(
                    ComparisonOperators.EQUAL.test(value, item, size), NullMaskOperations.union(nulls, item.nulls())));
        }
        return any.column();
    }
}
