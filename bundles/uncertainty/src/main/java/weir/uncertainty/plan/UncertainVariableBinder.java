package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.ONE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.pick;
import static weir.uncertainty.symbolic.FunctionCallBuilder.test;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.uncertainty.declare.DistributionDeclarationMacros;
import weir.uncertainty.declare.UncertaintyAnnotation;
import weir.uncertainty.functions.DistributionConstructorFunction;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** Reads a note, and gives the rows under it a variable for each thing that it declares. It adds no step. */
final class UncertainVariableBinder {
    private static final String DECLARATION = "a declaration of uncertainty";

    private UncertainVariableBinder() {}

    static StepWithUncertainty lower(
            UncertaintyAnnotation annotation, StepWithUncertainty input, UncertaintyRewriteContext lowering) {
        UncertainExpressionRewriter expressions = lowering.uncertainExpressions(input.uncertainty());
        RowUncertainty uncertainty = input.uncertainty();
        if (annotation.existence() != null) {
            String subject = "the existence of " + annotation.relation();
            Expression.Reference exists = lowering.fresh("variable", Type.DOUBLE);
            Expression distribution = DistributionConstructorFunction.EXISTENCE.of(
                    subject, List.of(expressions.certain(annotation.existence(), DECLARATION)));
            uncertainty = uncertainty
                    .with(
                            exists.name(),
                            RandomVariable.declared(RandomVariable.VariableKind.CHOICE, distribution, subject))
                    .where(test("=", exists, ONE));
        }
        for (Assignment column : annotation.distributions()) {
            String subject = annotation.relation() + "." + column.name();
            if (uncertainty.values().containsKey(column.name())) {
                throw new UnsupportedUncertaintyException(
                        subject + " is declared uncertain, but is so already; keep one of the two declarations");
            }
            List<Expression> arguments = column.expression().arguments().stream()
                    .map(argument -> expressions.certain(argument, DECLARATION))
                    .toList();
            boolean discrete =
                    DistributionDeclarationMacros.behind(column.expression()).orElseThrow()
                            == DistributionDeclarationMacros.DISCRETE;
            Expression.Reference name = lowering.fresh(
                    "variable", discrete ? Type.DOUBLE : column.expression().type());
            RandomVariable variable = discrete
                    ? RandomVariable.declared(
                            RandomVariable.VariableKind.CHOICE,
                            DistributionConstructorFunction.CHOICE.of(subject, everyOther(arguments, 1)),
                            subject)
                    : RandomVariable.declared(
                            RandomVariable.VariableKind.GAUSSIANS,
                            DistributionConstructorFunction.GAUSSIANS.of(subject, arguments),
                            subject);
            uncertainty = uncertainty
                    .with(name.name(), variable)
                    .withValue(column.name(), discrete ? pick(name, everyOther(arguments, 0)) : name);
        }
        return new StepWithUncertainty(input.plan(), uncertainty);
    }

    private static List<Expression> everyOther(List<Expression> pairs, int first) {
        return IntStream.range(0, pairs.size() / 2)
                .mapToObj(pair -> pairs.get(2 * pair + first))
                .toList();
    }
}
