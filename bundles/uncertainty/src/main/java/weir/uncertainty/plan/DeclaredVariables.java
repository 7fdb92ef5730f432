package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.StockCalls.ONE;
import static weir.uncertainty.symbolic.StockCalls.pick;
import static weir.uncertainty.symbolic.StockCalls.test;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.uncertainty.declare.DistributionFunctions;
import weir.uncertainty.declare.UncertaintyAnnotation;
import weir.uncertainty.functions.DeclaredDistribution;
import weir.uncertainty.symbolic.UnsupportedUncertainty;
import weir.uncertainty.symbolic.RandomVariable;

/** Reads a note, and gives the rows under it a variable for each thing that it declares. It adds no step. */
final class DeclaredVariables {
    private static final String DECLARATION = "a declaration of uncertainty";

    private DeclaredVariables() {}

    static LoweredStep lower(UncertaintyAnnotation note, LoweredStep input, LoweringContext lowering) {
        UncertainExpressions meaning = lowering.meaning(input.doubt());
        RowUncertainty doubt = input.doubt();
        if (note.existence() != null) {
            String subject = "the existence of " + note.relation();
            Expression.Reference exists = lowering.fresh("variable", Type.DOUBLE);
            Expression law = DeclaredDistribution.EXISTENCE.of(subject, List.of(meaning.certain(note.existence(), DECLARATION)));
            doubt = doubt.with(exists.name(), RandomVariable.declared(RandomVariable.Kind.CHOICE, law, subject))
                    .where(test("=", exists, ONE));
        }
        for (Assignment column : note.distributions()) {
            String subject = note.relation() + "." + column.name();
            if (doubt.values().containsKey(column.name())) {
                throw new UnsupportedUncertainty(
                        subject + " is declared uncertain, but is so already; keep one of the two declarations");
            }
            List<Expression> arguments = column.expression().arguments().stream()
                    .map(argument -> meaning.certain(argument, DECLARATION))
                    .toList();
            Expression.Reference name = lowering.fresh("variable", Type.DOUBLE);
            boolean discrete = DistributionFunctions.behind(column.expression()).orElseThrow() == DistributionFunctions.DISCRETE;
            RandomVariable variable = discrete
                    ? RandomVariable.declared(
                            RandomVariable.Kind.CHOICE, DeclaredDistribution.CHOICE.of(subject, everyOther(arguments, 1)), subject)
                    : RandomVariable.declared(RandomVariable.Kind.GAUSSIANS, DeclaredDistribution.GAUSSIANS.of(subject, arguments), subject);
            doubt = doubt.with(name.name(), variable)
                    .withValue(column.name(), discrete ? pick(name, everyOther(arguments, 0)) : name);
        }
        return new LoweredStep(input.plan(), doubt);
    }

    private static List<Expression> everyOther(List<Expression> pairs, int first) {
        return IntStream.range(0, pairs.size() / 2)
                .mapToObj(pair -> pairs.get(2 * pair + first))
                .toList();
    }
}
