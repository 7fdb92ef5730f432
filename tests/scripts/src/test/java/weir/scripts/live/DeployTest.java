package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.syntax.Script;
import weir.kit.Tail;

class DeployTest {
    private static final String SUMS = "CREATE QUERY sums AS SELECT SUM(v) FROM s [TUMBLE 10];";

    @TempDir
    Path folder;

    private Job deploy(Live live, String name, String text) {
        return live.session.deploy(new Script(name, text, folder));
    }

    @Test
    void aScriptTakesThePlaceOfItsLastVersionAndUnchangedQueriesRunOn() throws Exception {
        try (var live = new Live(folder, Map.of())) {
            Tail sums = Tail.start(deploy(
                    live,
                    "a.cql",
                    Live.PUSHED + "CREATE VIEW old AS SELECT v FROM s; CREATE QUERY each AS SELECT v FROM old;"
                            + SUMS));
            Query each = live.session.query("each");
            live.push(1, "a", 1);

            assertThatThrownBy(() -> deploy(live, "a.cql", Live.PUSHED + "SELECT v FROM old"))
                    .hasMessageContaining("'old'");
            assertThat(live.session.catalog()).extracting(Defined::name).containsExactly("s", "old");

            Job job = deploy(
                    live, "a.cql", Live.PUSHED + SUMS + "CREATE QUERY each AS SELECT 10 * v FROM s WHERE ts > 1");
            assertThat(job.queries()).extracting(Query::name).containsExactly("each");
            Tail tenfold = Tail.start(job);
            live.push(2, "a", 2);
            live.advance(10);

            assertThat(tenfold.next()).isEqualTo("20");
            assertThat(sums.next()).isEqualTo("3");
            assertThat(each.status().state()).isEqualTo(Query.State.STOPPED);
            assertThat(live.session.catalog()).extracting(Defined::name).containsExactly("s");
        }
    }

    @Test
    void whatAnotherScriptDeclaredOutlastsANewVersionAndGoesWithItsOwn() {
        try (var live = new Live(folder, Map.of())) {
            deploy(live, "a.cql", Live.PUSHED);
            deploy(live, "b.cql", "CREATE COMPLETENESS ON s WITH (every = '5')");
            assertThatThrownBy(() -> deploy(live, "c.cql", Live.PUSHED)).hasMessageContaining("already");

            deploy(live, "a.cql", Live.PUSHED.replace("SLACK 0", "SLACK 1"));
            assertThat(live.session.catalog().get(0).declarations()).hasSize(1);
            deploy(live, "b.cql", "");
            assertThat(live.session.catalog().get(0).declarations()).isEmpty();
        }
    }

    @Test
    void anErrorShowsItsLineWithoutTheSecretsInIt() {
        try (var live = new Live(folder, Map.of())) {
            assertThatThrownBy(
                            () -> live.prepare(
                                    "CREATE SINK k WITH (pth = 'x', password = 'it''s me', url = 'a://u:hunter2@h/?token=abc')"))
                    .hasMessageContaining("password = '********', url = 'a://*********@h/?token=***'");
        }
    }
}
