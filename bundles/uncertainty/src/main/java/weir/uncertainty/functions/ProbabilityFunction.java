package weir.uncertainty.functions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.worlds.PossibleWorldEvaluator;
import weir.uncertainty.worlds.ProbabilityQuestion;
import weir.uncertainty.worlds.ProbabilityQuestionAnswer;
import weir.uncertainty.worlds.ProbabilityQuestionConstants;

/** Answers a question for each row. The arguments are its text, the distributions of its variables, and the row's numbers. */
public enum ProbabilityFunction implements ScalarFunction, InternalUncertaintyFunction {
    MEAN(Type.DOUBLE),
    VARIANCE(Type.DOUBLE),
    MODE(Type.DOUBLE),
    /** The whole distribution, as what the row adds to a sum whose shape is read. */
    LAW(Type.STRING),
    /** What the row adds to any other sum. */
    MOMENTS(Type.STRING);

    public static final int MOST_VARIABLES = 16;

    private final Type type;

    ProbabilityFunction(Type type) {
        this.type = type;
    }

    public Expression of(
            ProbabilityQuestion question, List<Expression> encodedDistributions, List<Expression> numbers) {
        var arguments = new ArrayList<>(List.of(InternalUncertaintyFunction.text(question.toString())));
        arguments.addAll(encodedDistributions);
        arguments.addAll(numbers);
        return new Expression.Call(function(), arguments, type);
    }

    @Override
    public List<Signature> signatures() {
        return IntStream.rangeClosed(0, MOST_VARIABLES)
                .mapToObj(variables -> {
                    var parameters = new ArrayList<>(Collections.nCopies(1 + variables, Type.STRING));
                    parameters.add(Type.DOUBLE);
                    return new Signature(type, parameters, true);
                })
                .toList();
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        ProbabilityQuestion question = ProbabilityQuestion.parse(InternalUncertaintyFunction.firstText(call));
        var worlds = new PossibleWorldEvaluator(question);
        int firstNumber = 1 + question.variables();
        return rows -> {
            List<Column> variables = Evaluator.evaluateAll(arguments.subList(1, firstNumber), rows);
            List<LazyArgumentValues> numbers =
                    LazyArgumentValues.of(arguments.subList(firstNumber, arguments.size()), rows);
            var results = new ColumnBuilder(type, rows.size());
            for (int row = 0; row < rows.size(); row++) {
                var distributions = new ArrayList<Distribution>();
                for (Column variable : variables) {
                    distributions.add(
                            variable.value(row) instanceof String encoded
                                    ? Distribution.decode(encoded)
                                    : Distribution.NULL);
                }
                results.addValue(read(worlds.answer(distributions, numbersOf(numbers, row))));
            }
            return results.build();
        };
    }

    private static ProbabilityQuestionConstants numbersOf(List<LazyArgumentValues> numbers, int row) {
        return position -> (Double) numbers.get(position).value(row);
    }

    private @Nullable Object read(ProbabilityQuestionAnswer answer) {
        return switch (this) {
            case MEAN -> answer.mean();
            case VARIANCE -> answer.variance();
            case MODE -> answer.mode();
            case LAW -> answer.distribution().encode();
            case MOMENTS -> answer.moments().encode();
        };
    }
}
