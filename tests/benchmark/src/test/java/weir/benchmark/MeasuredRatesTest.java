package weir.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.workload.Workload;

class MeasuredRatesTest {
    private final MeasuredRates rates = new MeasuredRates();

    @Test
    void weirsMedianOnQ6IsDividedByTheBestStreamingPeersOnQ2() {
        rates.add(BenchmarkEngineVariant.WEIR, Workload.Q6, List.of(30e6, 1e6, 12e6));
        rates.add(BenchmarkEngineVariant.ESPER, Workload.Q2, List.of(5e6, 3e6));
        rates.add(BenchmarkEngineVariant.FLINK, Workload.Q2, List.of(1e6, 2e6, 9e6));
        rates.add(BenchmarkEngineVariant.DUCKDB, Workload.Q2, List.of(200e6));

        assertThat(rates.table(
                        List.of(Workload.Q6),
                        List.of(
                                BenchmarkEngineVariant.WEIR,
                                BenchmarkEngineVariant.ESPER,
                                BenchmarkEngineVariant.FLINK,
                                BenchmarkEngineVariant.DUCKDB)))
                .endsWith("| 12.0 (1.00–30.0) | 4.00 (3.00–5.00) | 2.00 (1.00–9.00) | 200 (200–200) | 3.00 |\n");
    }

    @Test
    void anEngineThatFailedOnceHasAReasonInPlaceOfAFigure() {
        rates.add(BenchmarkEngineVariant.SIDDHI, Workload.SLIDES, List.of(2e6));
        rates.fail(BenchmarkEngineVariant.SIDDHI, Workload.SLIDES, "its rows are wrong");

        assertThat(rates.table(List.of(Workload.SLIDES), List.of(BenchmarkEngineVariant.SIDDHI)))
                .endsWith("long |  |\n\nSiddhi has no figure for Q3, 100 slides long: its rows are wrong.\n");
    }
}
