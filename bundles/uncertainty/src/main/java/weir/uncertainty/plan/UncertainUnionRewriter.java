package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.nullOf;
import static weir.uncertainty.symbolic.FunctionCallBuilder.number;
import static weir.uncertainty.symbolic.FunctionCallBuilder.pick;

import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.uncertainty.symbolic.RandomVariableSharing;

/** A row of a union has the hidden columns of every input, and one that says which input's doubt is its own. */
final class UncertainUnionRewriter {
    private UncertainUnionRewriter() {}

    static StepWithUncertainty lower(Plan union, List<StepWithUncertainty> inputs, UncertaintyRewriteContext lowering) {
        List<StepWithUncertainty> sides = IntStream.range(0, inputs.size())
                .mapToObj(index ->
                        UncertainProjectionRewriter.apart(union.inputs().get(index), inputs.get(index), lowering))
                .toList();
        if (sides.stream().allMatch(StepWithUncertainty::isCertain)) {
            return StepWithUncertainty.certain(union.withInputs(
                    sides.stream().map(StepWithUncertainty::plan).toList()));
        }
        Expression.Reference origin = lowering.fresh("input", Type.DOUBLE);
        List<Field> fields = Stream.concat(
                        union.schema().fields().stream(),
                        sides.stream()
                                .flatMap(side -> side.plan().schema().fields().stream())
                                .filter(field -> !union.schema().has(field.name())))
                .distinct()
                .toList();
        List<Plan> padded = IntStream.range(0, sides.size())
                .mapToObj(index -> padded(sides.get(index).plan(), fields)
                        .plus(new Assignment(origin.name(), number(index)))
                        .plan())
                .toList();
        List<RowUncertainty> uncertainties = IntStream.range(0, sides.size())
                .mapToObj(index -> sides.get(index)
                        .uncertainty()
                        .mapVariables((name, variable) -> variable.through(origin.name(), index)))
                .toList();
        return new StepWithUncertainty(
                new Union(padded, padded.get(0).schema()).plan(), merged(union.schema(), uncertainties, origin));
    }

    private static Project padded(Plan side, List<Field> fields) {
        return new Project(
                side,
                fields.stream()
                        .map(field -> side.schema().has(field.name())
                                ? Assignment.keep(field)
                                : new Assignment(field.name(), nullOf(field.type())))
                        .toList());
    }

    private static RowUncertainty merged(Schema columns, List<RowUncertainty> sides, Expression origin) {
        Function<Function<RowUncertainty, Expression>, Expression> own = part -> {
            List<Expression> each = sides.stream().map(part).toList();
            return each.stream().allMatch(each.get(0)::equals) ? each.get(0) : pick(origin, each);
        };
        RowUncertainty all = sides.stream().reduce(RowUncertainty.NONE, RowUncertainty::and);
        var values = new HashMap<>(all.values());
        values.replaceAll((column, unused) ->
                own.apply(side -> side.values().getOrDefault(column, Expression.Reference.to(columns.field(column)))));
        var merged = new RowUncertainty(
                values,
                own.apply(RowUncertainty::exists),
                own.apply(RowUncertainty::filled),
                all.checks(),
                all.variables());
        List<String> sources = sides.stream()
                .flatMap(side -> side.variables().values().stream()
                        .flatMap(variable -> variable.sources().stream())
                        .distinct())
                .toList();
        return Set.copyOf(sources).size() < sources.size() ? merged.shared(RandomVariableSharing.BY_UNION) : merged;
    }
}
