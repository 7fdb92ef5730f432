package weir.engine.runtime.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.options;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Query;
import weir.api.problem.ScriptException;
import weir.engine.planner.plan.QueryDeclarations;

class QualityOfServiceTest {
    @ParameterizedTest
    @CsvSource({"0, 1, 1", "1000, 1, 1", "3000, 1, 0.5", "3000, 0.75, 0.375", "9000, 1, 0", "0, 0.1, 0.5"})
    void utilityIsTheProductOfTwoCurvesThatAreLevelBeyondTheirEnds(double millis, double delivered, double utility) {
        var qos = new QualityOfService(options("latency", "1s:1, 5s:0", "delivered", "0.5:0.5, 1:1"));

        assertThat(qos.utility(millis, delivered)).isEqualTo(utility);
    }

    @ParameterizedTest
    @CsvSource({
        "latency, '5s:0, 1s:1'",
        "latency, 5:1",
        "latency, 1s:2",
        "delivered, 2:1",
        "delivered, ''",
        "at_least, 1.5"
    })
    void aCurveMustRiseAndStayWithinItsBounds(String option, String value) {
        assertThatThrownBy(() -> new QualityOfService(options(option, value)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(option + " must be");
    }

    @Test
    void aQuerysFiguresTellWhatItsShedderHasCostAndWhetherThatWillDo() {
        var gauge = new InputLoadGauge(new StreamSheddingState(losses -> {}), false);
        var shedder = new SheddingStepLoadContext(gauge, new ShedRowCounter(), InputLoadGauge.NO_LIMIT, false);
        var load = new QueryLoadMonitor(
                QueryDeclarations.NONE.with(QualityOfService.KIND, options("at_least", "0.8")),
                List.of(gauge),
                List.of(shedder));
        assertThat(load.figures().met()).isTrue();

        shedder.count(100, 25, 25);

        Query.Load figures = load.figures();
        assertThat(figures.shed()).isEqualTo(25);
        assertThat(figures.utility()).isCloseTo(0.75, within(0.05));
        assertThat(figures.met()).isFalse();
    }
}
