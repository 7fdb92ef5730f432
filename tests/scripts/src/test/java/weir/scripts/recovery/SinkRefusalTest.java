package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** What becomes of results that a sink does not take. */
class SinkRefusalTest {
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'tape');";
    private static final String KEYS = "SELECT k FROM s";
    private static final String SUMS = "SELECT SUM(v) AS total FROM s [TUMBLE 10]";

    private final ReplayableTransport transport = new ReplayableTransport();
    private final FakeTransactionalServers ledger = new FakeTransactionalServers();
    private SessionInDataFolder sessionFolder;

    @BeforeEach
    void open(@TempDir Path folder) {
        sessionFolder =
                new SessionInDataFolder(StockWorkbench.STOCK.with(transport, ledger), folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        sessionFolder.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefusedRowCostsOneRowEvenIfItIsAlone(boolean withFolder) throws Exception {
        start(withFolder, "a", KEYS);
        add("bad 1");
        Tail.await("it was set aside", () -> dropped(Loss.Reason.REFUSED) == 1);
        add("x", "bad 2", "y", "z", "bad 3", "w");

        await("a", "[x]", "[y]", "[z]", "[w]");
        Tail.await("they were set aside", () -> dropped(Loss.Reason.REFUSED) == 3);
        assertThat(query().dropped().latest()).extracting(Loss::raw).containsExactly("bad 1", "bad 2", "bad 3");
        assertThat(query().status().state()).isEqualTo(Query.State.RUNNING);
    }

    @Test
    void aRefusedRowIsCountedOnceThoughNoCheckpointFollowsItsCommit() throws Exception {
        start(true, "a", KEYS);
        ledger.afterCommit = () -> {
            throw new IllegalStateException("killed");
        };
        query().pause();
        add("x", "bad", "y");
        sessionFolder.awaitRead(3);
        query().resume();
        sessionFolder.await("q", Query.State.FAILED);
        ledger.afterCommit = () -> {};
        sessionFolder.crash();

        sessionFolder.open().resume();
        add("z");
        await("a", "[x]", "[y]", "[z]");
        assertThat(dropped(Loss.Reason.REFUSED)).isEqualTo(1);
    }

    @Test
    void aHundredRefusalsInSuccessionMakeTheQueryWaitUntilTheSinkIsMended() throws Exception {
        start(false, "a", KEYS);
        add(IntStream.range(0, 150).mapToObj(row -> "bad " + row).toArray(String[]::new));
        sessionFolder.await("q", Query.State.SUSPENDED);
        assertThat(query().status().reason()).contains("100 rows in succession", "that will not do");

        ledger.refuses = row -> false;
        Tail.await("the last row came", () -> ledger.rowsAt("a").contains("[bad 149]"));
        assertThat(ledger.rowsAt("a").size() + dropped(Loss.Reason.REFUSED)).isEqualTo(150);
        assertThat(dropped(Loss.Reason.REFUSED)).isLessThan(100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anyOtherRefusalMakesTheQueryWaitWithItsBacklog(boolean withFolder) throws Exception {
        ledger.forbidden.add("a");
        start(withFolder, "a", KEYS);
        add("x");
        sessionFolder.await("q", Query.State.SUSPENDED);
        assertThat(query().status().reason()).isEqualTo("no right to write to a");
        add("y");

        ledger.forbidden.clear();
        await("a", "[x]", "[y]");
        sessionFolder.await("q", Query.State.RUNNING);
    }

    @Test
    void aFiniteRunStopsAtARefusedRow() {
        StockWorkbench.write(sessionFolder.folder.resolve("in.csv"), "k\nx\nbad\n");
        String script = "CREATE STREAM s (k STRING) WITH (path = 'in.csv');" + sink("a") + "INSERT INTO out " + KEYS;
        assertThatThrownBy(() -> sessionFolder.bench.run(StockWorkbench.script(script, sessionFolder.folder), Map.of()))
                .hasMessageContaining("that will not do");
        assertThat(ledger.rowsAt("a")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"redeployed", "replaced", "in memory", "while down"})
    void resultsOpenWindowsAndBacklogFollowASinkThatIsPointedElsewhere(String how) throws Exception {
        ledger.forbidden.add("a");
        start(!how.equals("in memory"), "a", SUMS);
        transport.add(1, "", 1);
        transport.add(11, "", 2);
        sessionFolder.await("q", Query.State.SUSPENDED);
        transport.add(12, "", 4);
        sessionFolder.awaitRead(3);

        if (how.equals("while down")) {
            sessionFolder.crash();
            sessionFolder.open().resume();
        }
        if (how.equals("replaced")) {
            sessionFolder.start(sink("b").replace("CREATE", "CREATE OR REPLACE"));
        } else {
            deploy("b", SUMS);
        }
        await("b", "[1]");
        if (!how.equals("in memory")) {
            sessionFolder.crash();
            sessionFolder.open().resume();
        }
        transport.add(21, "", 8);
        await("b", "[1]", "[6]");
        assertThat(ledger.rowsAt("a")).isEmpty();
    }

    @Test
    void aCommitThatStandsAtTheOldAddressIsNotRepeatedAtTheNew() throws Exception {
        start(true, "a", KEYS);
        ledger.afterCommit = () -> {
            throw new IllegalStateException("killed");
        };
        add("x");
        sessionFolder.await("q", Query.State.FAILED);
        ledger.afterCommit = () -> {};
        sessionFolder.crash();

        sessionFolder.open();
        deploy("b", KEYS);
        sessionFolder.resume();
        add("y");
        await("b", "[y]");
        assertThat(ledger.rowsAt("a")).containsExactly("[x]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEditedQuerysResultsStillReachTheSinkWithTheirOwnColumns(boolean withFolder) throws Exception {
        ledger.down.add("a");
        start(withFolder, "a", KEYS);
        add("x", "y");
        sessionFolder.awaitRead(2);
        deploy("a", "SELECT k, v FROM s");
        add("z");
        sessionFolder.awaitRead(3);
        deploy("a", "SELECT v FROM s");
        if (withFolder) {
            sessionFolder.crash();
            sessionFolder.open().resume();
        }

        ledger.down.clear();
        add("w");
        await("a", "[x]", "[y]", "[z, 1]", "[1]");
    }

    @Test
    void aDropDiscardsWhatWaitsAndSaysHowMany() throws Exception {
        ledger.forbidden.add("a");
        start(true, "a", KEYS);
        add("x", "y", "z");
        sessionFolder.await("q", Query.State.SUSPENDED);
        Query query = query();
        long given = query.figures().rows();

        sessionFolder.session.drop("q");
        assertThat(query.dropped().losses())
                .filteredOn(tally -> tally.first().reason() == Loss.Reason.DISCARDED)
                .singleElement()
                .satisfies(tally -> assertThat(tally.count()).isBetween(given, 3L));
        assertThat(sessionFolder.warnings).anyMatch(warning -> warning.matches(".*; " + given + " results? discarded"));
    }

    private void start(boolean withFolder, String address, String select) {
        if (!withFolder) {
            sessionFolder.close();
            sessionFolder.session = sessionFolder.bench.engine().open(Map.of(), sessionFolder.warnings::add);
        }
        deploy(address, select);
    }

    private void deploy(String address, String select) {
        String text = "SET address = '" + address + "';" + STREAM + sink("${address}")
                + "CREATE QUERY reading AS SELECT k FROM s; CREATE QUERY q AS INSERT INTO out " + select;
        sessionFolder
                .session
                .deploy(new Script("a.cql", text, sessionFolder.folder))
                .start();
    }

    private static String sink(String address) {
        return "CREATE SINK out WITH (transport = 'ledger', at = '" + address + "');";
    }

    private void add(String... keys) {
        for (String key : keys) {
            transport.add(1, key, 1);
        }
    }

    private Query query() {
        return sessionFolder.session.query("q");
    }

    private long dropped(Loss.Reason reason) {
        return query().dropped().losses().stream()
                .filter(tally -> tally.first().reason() == reason)
                .mapToLong(Job.Tally::count)
                .sum();
    }

    private void await(String address, String... rows) throws InterruptedException {
        Tail.await(address + " had its rows", () -> ledger.rowsAt(address).size() >= rows.length);
        assertThat(ledger.rowsAt(address))
                .as("after %s", sessionFolder.warnings)
                .isEqualTo(List.of(rows));
    }
}
