package weir.api.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.api.time.Span;

class LossesTest {
    @Test
    void picksTheLossesOfOneReason() {
        Loss late = loss(Loss.Reason.LATE);
        Loss shed = loss(Loss.Reason.SHED);
        assertThat(new Losses("s", List.of(late, shed, late)).withReason(Loss.Reason.LATE))
                .containsExactly(late, late);
        assertThat(new Losses("s", List.of(shed), true).withReason(Loss.Reason.SHED))
                .containsExactly(shed);
    }

    @Test
    void makesNoShedRowForAnotherReason() {
        var costly = new AbstractList<Loss>() {
            @Override
            public Loss get(int index) {
                throw new AssertionError("a shed row was made");
            }

            @Override
            public int size() {
                return 1;
            }
        };
        assertThat(new Losses("s", costly, true).withReason(Loss.Reason.FAILED)).isEmpty();
    }

    private static Loss loss(Loss.Reason reason) {
        return new Loss(reason, 1, "", "", 0, 0, new Span(0, 1), true, Map.of());
    }
}
