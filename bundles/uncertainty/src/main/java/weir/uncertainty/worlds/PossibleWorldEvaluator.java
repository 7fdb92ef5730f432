package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import weir.api.problem.RunException;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;

/** Answers one question for row after row, by going through every way in which the row's variables can turn out. */
public final class PossibleWorldEvaluator {
    private static final int MOST_DRAWS = 1 << 20;

    private final ProbabilityQuestion question;
    private final List<LinearCombinationOfVariables> compared;

    public PossibleWorldEvaluator(ProbabilityQuestion question) {
        this.question = question;
        this.compared = question.compared();
    }

    public ProbabilityQuestionAnswer answer(List<Distribution> distributions, ProbabilityQuestionConstants constants) {
        double draws = 1;
        for (Distribution distribution : distributions) {
            draws *= distribution.components().size();
        }
        if (draws > MOST_DRAWS) {
            throw new RunException("the uncertain values of one row can turn out in more than " + MOST_DRAWS
                    + " ways; ask about fewer of them at once, or put EXPECTED around one");
        }
        var answer = new ProbabilityQuestionAnswer(distributions.stream().anyMatch(Distribution::approximate));
        for (int draw = 0; draw < draws; draw++) {
            var components = new ArrayList<MixtureComponent>(distributions.size());
            double weight = 1;
            int rest = draw;
            for (Distribution distribution : distributions) {
                MixtureComponent component = distribution
                        .components()
                        .get(rest % distribution.components().size());
                rest /= distribution.components().size();
                weight *= component.weight();
                components.add(component);
            }
            new PossibleWorldPartitioner(
                            question, compared, new JointVariableOutcome(components, constants), distributions)
                    .addTo(answer, weight);
        }
        return answer;
    }
}
