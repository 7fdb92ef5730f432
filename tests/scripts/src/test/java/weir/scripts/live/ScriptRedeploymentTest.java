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
import weir.scripts.StockWorkbench;

class ScriptRedeploymentTest {
    private static final String SUMS = "CREATE QUERY sums AS SELECT SUM(v) FROM s [TUMBLE 10];";

    @TempDir
    Path folder;

    private Job deploy(LiveSessionFixture live, String name, String text) {
        return live.session.deploy(new Script(name, text, folder));
    }

    @Test
    void aScriptTakesThePlaceOfItsLastVersionAndUnchangedQueriesRunOn() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail sums = Tail.start(deploy(
                    live,
                    "a.cql",
                    LiveSessionFixture.PUSHED
                            + "CREATE VIEW old AS SELECT v FROM s; CREATE QUERY each AS SELECT v FROM old;" + SUMS));
            Query each = live.session.query("each");
            live.push(1, "a", 1);

            assertThatThrownBy(() -> deploy(live, "a.cql", LiveSessionFixture.PUSHED + "SELECT v FROM old"))
                    .hasMessageContaining("'old'");
            assertThat(live.session.catalog()).extracting(Defined::name).containsExactly("s", "old");

            Job job = deploy(
                    live,
                    "a.cql",
                    LiveSessionFixture.PUSHED + SUMS + "CREATE QUERY each AS SELECT 10 * v FROM s WHERE ts > 1");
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
    void aChangedQueryGoesOnInItsFileAndItsNeighboursAreLeftAlone() throws Exception {
        String sinks = LiveSessionFixture.PUSHED + """
          CREATE TABLE t (v BIGINT) WITH (path = 't.csv');
          CREATE SINK one WITH (path = 'one.csv'); CREATE SINK two WITH (path = 'two.csv'); CREATE SINK copy WITH (path = 'copy.csv');
          INSERT INTO copy SELECT v FROM t;
          """;
        StockWorkbench.write(folder.resolve("t.csv"), "v\n1\n");
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail first = Tail.start(deploy(live, "a.cql", sinks + "INSERT INTO one SELECT v FROM s"));
            live.push(1, "a", 1);
            assertThat(first.next()).isEqualTo("1");
            Tail.await(
                    "the copy had ended",
                    () -> live.session.query("copy").status().state() == Query.State.ENDED);
            deploy(live, "b.cql", "SET max_backlog = '1 MB'");

            Job added =
                    deploy(live, "a.cql", sinks + "INSERT INTO two SELECT k FROM s; INSERT INTO one SELECT v FROM s");
            assertThat(added.queries()).extracting(Query::name).containsExactly("two");
            added.start();
            Tail changed = Tail.start(deploy(live, "a.cql", sinks + "INSERT INTO one SELECT -v AS v FROM s"));
            live.push(2, "a", 2);
            live.session.inlet("s").end();
            LiveSessionFixture.await(changed, Query.State.ENDED);
        }
        assertThat(folder.resolve("one.csv")).hasContent("v\n1\n-2\n");
    }

    @Test
    void aScriptThatCouldNotStartIsRefusedBeforeAnythingStops() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail sums = Tail.start(deploy(live, "a.cql", LiveSessionFixture.PUSHED + SUMS));
            deploy(live, "b.cql", "CREATE SINK k WITH (path = 'k.csv'); INSERT INTO k SELECT v FROM s")
                    .start();

            assertThatThrownBy(
                            () -> deploy(
                                    live,
                                    "a.cql",
                                    LiveSessionFixture.PUSHED
                                            + "CREATE TABLE t (v BIGINT) WITH (path = 'gone.csv'); SELECT s.v FROM s JOIN t ON s.v = t.v"))
                    .hasMessageContaining("gone.csv");
            assertThatThrownBy(
                            () -> deploy(live, "a.cql", LiveSessionFixture.PUSHED.replace("SLACK 0", "SLACK 1") + SUMS))
                    .hasMessageContaining("the query k reads s under another definition");
            assertThatThrownBy(() -> deploy(live, "c.cql", "INSERT INTO k SELECT ts FROM s"))
                    .hasMessageContaining("the query k writes to the file");
            live.push(1, "a", 1);
            live.advance(10);
            assertThat(sums.next()).isEqualTo("1");
        }
    }

    @Test
    void aStreamThatSeveralOtherScriptsReadIsNotRedefinedUnderThem() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            String wider = LiveSessionFixture.PUSHED.replace("SLACK 0", "SLACK 1");
            deploy(live, "a.cql", LiveSessionFixture.PUSHED);
            deploy(live, "b.cql", "CREATE QUERY b AS SELECT v FROM s").start();
            deploy(live, "c.cql", "CREATE QUERY c AS SELECT k FROM s").start();

            assertThatThrownBy(() -> deploy(live, "a.cql", wider))
                    .hasMessageContaining("redefines s, which queries of other scripts read (b, c)");
            deploy(live, "a.cql", "CREATE SINK unused WITH (path = 'unused.csv');\n" + LiveSessionFixture.PUSHED);
            Tail edited = Tail.start(deploy(live, "b.cql", "CREATE QUERY b AS SELECT -v FROM s"));
            live.push(1, "a", 1);
            assertThat(edited.next()).isEqualTo("-1");

            deploy(live, "c.cql", "");
            deploy(live, "a.cql", wider);
            assertThat(deploy(live, "b.cql", "CREATE QUERY b AS SELECT -v FROM s")
                            .queries())
                    .hasSize(1);
        }
    }

    @Test
    void whatAnotherScriptDeclaredOutlastsANewVersionAndGoesWithItsOwn() {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            deploy(live, "a.cql", LiveSessionFixture.PUSHED);
            deploy(live, "b.cql", "CREATE COMPLETENESS ON s WITH (every = '5')");
            assertThatThrownBy(() -> deploy(live, "c.cql", LiveSessionFixture.PUSHED))
                    .hasMessageContaining("already");

            deploy(live, "a.cql", LiveSessionFixture.PUSHED.replace("SLACK 0", "SLACK 1"));
            assertThat(live.session.catalog().get(0).declarations()).hasSize(1);
            deploy(live, "b.cql", "");
            assertThat(live.session.catalog().get(0).declarations()).isEmpty();
        }
    }

    @Test
    void anErrorShowsItsLineWithoutTheSecretsInIt() {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            assertThatThrownBy(
                            () -> live.prepare(
                                    "CREATE SINK k WITH (pth = 'x', password = 'it''s me', url = 'a://u:hunter2@h/?token=abc')"))
                    .hasMessageContaining("(pth = '*', password = '********', url = '**************************')");
        }
    }
}
