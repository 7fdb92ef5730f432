package weir.scripts.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.scripts.StockWorkbench.STOCK;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Result;
import weir.api.engine.Session;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Inlet;
import weir.api.io.Sink;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** NOT NULL, and the types as a program and an older plug-in see them. */
class TypedInputAndOutputTest {
    @TempDir
    Path folder;

    @Test
    void aRowWithoutItsNotNullValueIsUnreadableAndVoidsItsWindow() {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,a,b\n0,1,1\n10,,1\n20,x,1\n30,1,x\n40,1,\n50,1,1\n");
        String stream = "CREATE STREAM s (ts BIGINT, a BIGINT NOT NULL, b BIGINT) ORDER BY ts"
                + " WITH (path = 's.csv', on_error = 'null'); CREATE COMPLETENESS ON s WITH (every = '10');";

        assertThat(run(stream + "SELECT ts FROM s").csv().lines()).containsExactly("ts", "0", "30", "40", "50");
        assertThat(run(stream + "SELECT detail FROM DROPPED(s) WHERE position = 3")
                        .csv())
                .contains("column a is NOT NULL, but has no value");
        assertThat(run(stream + "SELECT window_start, COUNT(*), COMPLETENESS() FROM s [TUMBLE 20] WHERE ts < 20")
                        .rows()
                        .get(0))
                .startsWith(0L, 1L)
                .doesNotContain("COMPLETE");
        assertThatThrownBy(() -> run("CREATE TABLE t (a BIGINT NOT NULL) WITH (path = 's.csv'); SELECT * FROM t"))
                .hasMessageContaining("s.csv:3: column a is NOT NULL");
    }

    @Test
    void windowsTakeQuartersAndYearsAndAnAliasMayStillBeCalledYear() {
        StockWorkbench.write(folder.resolve("s.csv"), "ts\n2023-12-31\n2024-03-31\n2024-04-01\n");
        String stream = "CREATE STREAM s (ts TIMESTAMP) ORDER BY ts WITH (path = 's.csv');";

        assertThat(run(stream + "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 1 QUARTER]")
                        .csv()
                        .lines())
                .containsExactly(
                        "window_start,n", "2023-10-01T00:00:00Z,1", "2024-01-01T00:00:00Z,1", "2024-04-01T00:00:00Z,1");
        assertThat(run(stream + "SELECT window_end, COUNT(*) AS n, 7 year FROM s [RANGE 2 YEARS SLIDE 1 YEAR]")
                        .csv()
                        .lines())
                .containsExactly(
                        "window_end,n,year",
                        "2024-01-01T00:00:00Z,1,7",
                        "2025-01-01T00:00:00Z,3,7",
                        "2026-01-01T00:00:00Z,2,7");
    }

    @Test
    void aProgramPushesAndGetsTheObjectsOfJava() throws InterruptedException {
        try (Session session = STOCK.engine().open(Map.of(), warning -> {})) {
            Job job = session.prepare(StockWorkbench.script("""
                    CREATE STREAM s (d DECIMAL(5, 2), i INTERVAL, b BYTES, a ARRAY<TIMESTAMP>, r ROW<n BIGINT>, m MAP<STRING, DOUBLE>)
                      WITH (transport = 'push');
                    SELECT * FROM s;
                    """, folder));
            Query query = job.queries().get(0);
            var results = new CopyOnWriteArrayList<Result>();
            query.subscribe(
                    rows -> IntStream.range(0, rows.size()).forEach(row -> results.add(new Result(query, rows, row))));
            job.start();
            Inlet inlet = job.inlet("s");
            var times = new ArrayList<>(Arrays.asList(Instant.ofEpochMilli(7), null));

            inlet.pushRow(0.1, Duration.ofSeconds(2), new byte[] {1}, times, List.of(3), Map.of("k", 1));
            times.clear();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> inlet.pushRow(new BigDecimal("0.001"), null, null, null, null, null))
                    .withMessage("value 1 of s is a DECIMAL(5, 2), which cannot hold 0.001");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> inlet.pushRow(1, 1L, null, List.of("x"), null, null))
                    .withMessage("value 4 of s has a part that is a TIMESTAMP, not a String");
            inlet.pushRow(new Object[6]);
            inlet.end();
            job.await();

            assertThat(results).hasSize(2);
            Result first = results.get(0);
            assertThat(first.decimal("d")).isEqualTo("0.10");
            assertThat(first.number("d")).isEqualTo(0.1);
            assertThat(first.interval("i")).hasSeconds(2);
            assertThat(first.bytes("b")).containsExactly(1);
            assertThat(first.array("a")).isEqualTo(Arrays.asList(7L, null));
            assertThat(first.row("r")).isEqualTo(List.of(3L));
            assertThat(first.map("m")).isEqualTo(Map.of("k", 1.0));
            assertThat(results.get(1)).hasToString("[null, null, null, null, null, null]");
        }
    }

    @Test
    void aPlugInThatKnowsOnlyTheBasicTypesIsGivenNoOther() {
        StockWorkbench.write(folder.resolve("t.csv"), "d,a\n1.50,[1]\n");
        var transport = new BasicTransport(new CopyOnWriteArrayList<>());
        Workbench bench = STOCK.with(new BasicFormat(), transport);
        String table = "CREATE TABLE t (d DECIMAL(5, 2), a ARRAY<BIGINT>) WITH (path = 't.csv'%s);";

        bench.run(StockWorkbench.script(table.formatted("") + """
                CREATE SINK f WITH (path = 'out.txt', format = 'basic'); INSERT INTO f SELECT * FROM t;
                CREATE SINK o WITH (transport = 'basic'); INSERT INTO o SELECT * FROM t;
                """, folder), Map.of());

        assertThat(folder.resolve("out.txt")).hasContent("[DOUBLE, STRING] [1.5, [1]]");
        assertThat(transport.rows).containsExactly(List.of(1.5, "[1]"));
        assertThatThrownBy(() -> bench.run(
                        StockWorkbench.script(table.formatted(", format = 'basic'") + "SELECT * FROM t", folder),
                        Map.of()))
                .hasMessageContaining("the basic format cannot read DECIMAL(5, 2); declare d as DOUBLE");
    }

    private Outcome run(String script) {
        return StockWorkbench.run(script, folder);
    }

    private static final class BasicFormat implements Format {
        @Override
        public Description describe() {
            return Description.of("basic", "Writes the types and the first row");
        }

        @Override
        public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
            return new Encoder() {
                @Override
                public void write(Batch rows) throws IOException {
                    out.write((schema.types() + " " + rows.row(0)).getBytes(UTF_8));
                }

                @Override
                public void flush() throws IOException {
                    out.flush();
                }

                @Override
                public void finish() throws IOException {
                    flush();
                }
            };
        }
    }

    private record BasicTransport(List<List<Object>> rows) implements Transport, Sink {
        @Override
        public Description describe() {
            return Description.of("basic", "Keeps the first row");
        }

        @Override
        public Sink sink(Endpoint endpoint, Schema schema) {
            return this;
        }

        @Override
        public void open() {}

        @Override
        public void write(Batch batch) {
            rows.add(batch.row(0));
        }

        @Override
        public byte[] prepare() {
            return new byte[0];
        }

        @Override
        public void commit(byte[] prepared) {}

        @Override
        public void close() {}
    }
}
