package weir.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScoresTest {
    @Test
    void weirsMedianOnQ6IsDividedByTheFasterPeersOnQ2() {
        var scores = new Scores();
        scores.add(Contender.Name.WEIR, Workload.Q6, List.of(30e6, 1e6, 12e6));
        scores.add(Contender.Name.ESPER, Workload.Q2, List.of(5e6, 3e6));
        scores.add(Contender.Name.SIDDHI, Workload.Q2, List.of(1e6, 2e6, 9e6));

        assertThat(scores.table(List.of(Workload.Q6)))
                .endsWith("| 12.0 (1.00–30.0) | 4.00 (3.00–5.00) | 2.00 (1.00–9.00) | 3.0 |\n");
    }
}
