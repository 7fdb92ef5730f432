package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.kit.Tail;

/** A history that starts in mid-stream voids what it cannot see. */
class EditedMetricTest {
    private static final String STEP = "a dq:Step ; dq:column \"v\" ; dq:per \"k\" ; dq:max ";
    private static final String VARIATION = "a dq:Variation ; dq:column \"v\" ; dq:per \"k\" ; dq:rows ";
    private static final String RANGE = "a dq:Range ; dq:column \"v\" ; dq:max 9";
    private static final String DECLARED = LiveSessionFixture.PUSHED + """
            CREATE COMPLETENESS ON s WITH (every = '1');
            CREATE QUALITY ON s WITH (ontology = 's.ttl');
            """;
    private static final String SUMMED = "SELECT SUM(QUALITY(good)), COMPLETENESS() FROM s [TUMBLE 10];";

    @TempDir
    Path folder;

    @Test
    void anEditedStepVoidsTheWindowThatLooksBackPastTheEdit() throws Exception {
        assertThat(acrossEdit(STEP + 5, STEP + 6, SUMMED))
                .containsExactly("10.0 COMPLETE", "9.0 PARTIAL", "10.0 COMPLETE");
    }

    @Test
    void soDoesOneThatLooksFurtherBackThanBefore() throws Exception {
        assertThat(acrossEdit(VARIATION + 2, VARIATION + 3, SUMMED))
                .containsExactly("10.0 COMPLETE", "10.0 PARTIAL", "10.0 COMPLETE");
    }

    @Test
    void andOneThatHadNoHistoryBefore() throws Exception {
        assertThat(acrossEdit(RANGE, STEP + 5, SUMMED))
                .containsExactly("10.0 COMPLETE", "9.0 PARTIAL", "10.0 COMPLETE");
    }

    @Test
    void aLabelThatDoesNotCoverTheMetricStaysComplete() throws Exception {
        assertThat(acrossEdit(STEP + 5, STEP + 6, "SELECT QUALITY(good), COMPLETENESS() FROM s [TUMBLE 10];"))
                .containsOnly("1.0 COMPLETE");
    }

    @Test
    void aQueryThatStartsAtAWindowsEdgeCannotSeeTheRowBefore() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            describe(live, STEP + 5);
            Tail first = live.start(DECLARED + SUMMED);
            push(live, 0, 20);
            live.advance(20);
            assertThat(first.next(2)).endsWith("10.0 COMPLETE");

            Tail late = live.start(SUMMED);
            push(live, 20, 41);

            assertThat(late.next(2)).containsExactly("9.0 PARTIAL", "10.0 COMPLETE");
        }
    }

    /** The results of the windows before, around and after an edit. */
    private List<String> acrossEdit(String before, String after, String select) throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            describe(live, before);
            List<Tail> tails = live.startAll(DECLARED + select + "SELECT ts, QUALITY(good) FROM s;");
            push(live, 0, 25);
            tails.get(1).next(25);
            Tail.await(
                    "all had read the rows",
                    () -> live.session.queries().stream()
                            .allMatch(query -> query.figures().backlogBytes() == 0));

            describe(live, after);
            assertThat(live.session.reload()).isEmpty();
            push(live, 25, 41);

            return tails.get(0).next(4).subList(1, 4);
        }
    }

    private static void describe(LiveSessionFixture live, String metric) throws Exception {
        live.write("s.ttl", "@prefix dq: <urn:weir:dq#> . <urn:example#good> " + metric + " .");
    }

    private static void push(LiveSessionFixture live, int from, int to) throws InterruptedException {
        for (int time = from; time < to; time++) {
            live.push(time, "a", time % 2);
        }
    }
}
