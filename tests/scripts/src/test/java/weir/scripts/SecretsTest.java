package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Script;
import weir.kit.Tail;

class SecretsTest {
    private static final Map<String, String> SETTINGS = Map.of("X", "hunter2-s3cr3t");

    private final List<String> said = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE SINK k WITH (path = 'k.csv', pasword = 'hunter2')",
                "CREATE SINK k WITH (path = 'k.csv', pasword = hunter2)",
                "CREATE SINK k WITH (pasword = \"hunter2\" path = 'k.csv')",
                "CREATE SINK k WITH (pasword = hunter2/hunter2)",
                "CREATE SINK k WITH (pasword = a hunter2)",
                "CREATE SINK k WITH (pasword 'hunter2')",
                "CREATE SINK k WITH (pasword: 'hunter2')",
                "CREATE SINK k WITH (pasword = 'a', 'hunter2')",
                "CREATE SINK k WITH (pasword = 'a' 'hunter2 and much more than a message would ever quote of it')",
                "CREATE SINK k WITH (pasword = 'hunter2)",
                "CREATE SINK k WITH (pasword = 'it's hunter2');\nCREATE SINK l WITH (pin = 'hunter2');",
                "CREATE SINK k WITH (pasword = 'one\n hunter2', nonsense = 1)",
                "CREATE SINK k WITH pasword = 'hunter2'",
                "CREATE SINK k WTIH (pasword = 'hunter2')",
                "CREAT SINK k WITH (pasword = 'hunter2')",
                "CREATE SINK k WITH (pth = 'k.csv') -- pin = 'hunter2'",
                "CREATE STREAM s (a BIGNIT) WITH (pin = 'hunter2')",
                "SELECT 1 CREATE SINK k WITH (pin = 'hunter2')",
                "SET pin = 'hunter2'",
                "SET pin 'hunter2'",
                "SET batch_size = '${X}'",
                "SET time_zone = '${X}'",
                "CREATE SINK k WITH (transport = '${X}')",
                "CREATE STREAM s (a BIGINT) WITH (transport = 'push', heartbeat = '${X}')",
                "CREATE STREAM s (a BIGINT) WITH (transport = 'push'); CREATE QUALITY ON s WITH (ontology = '${X}/a.ttl')"
            })
    void aFaultyScriptIsRefusedWithoutItsSecretInEitherLanguage(String text) {
        try (Session session = StockWorkbench.STOCK.engine().open(SETTINGS, said::add)) {
            for (String name : List.of("a.cql", "a.flow")) {
                assertThatThrownBy(() -> session.check(new Script(name, text, folder)))
                        .isInstanceOf(ScriptException.class)
                        .hasMessageNotContaining("hunter2")
                        .hasMessageNotContaining("s3cr3t");
            }
        }
    }

    @Test
    void whatATransportQuotesIsHiddenInWarningsStatusesAndCauses() throws Exception {
        try (Session session =
                StockWorkbench.STOCK.with(new OptionQuotingTransport()).engine().open(SETTINGS, said::add)) {
            Job job = session.prepare(StockWorkbench.script("""
                CREATE STREAM s (a BIGINT) WITH (transport = 'indiscreet', name = '${X}', password = 'barley',
                  url = 'amqp://ann:open%20sesame@example.org/rye-and-oats?key=oat');
                SELECT a FROM s""", folder));
            Query query = job.queries().get(0);
            job.start();
            job.await();

            var trace = new StringWriter();
            query.status().failure().printStackTrace(new PrintWriter(trace));
            said.addAll(List.of(query.status().reason(), trace.toString()));
        }
        assertThat(said)
                .hasSizeGreaterThan(2)
                .anyMatch(text -> text.contains("name=${X}, password=***"))
                .noneMatch(text -> text.matches("(?s).*(hunter2|barley|sesame|oats).*"));
    }

    @Test
    void aPlanShowsAVariableByItsKey() {
        String plan = StockWorkbench.STOCK.explain(StockWorkbench.script("""
            CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 WITH (transport = 'push');
            CREATE SHEDDING ON s WITH (shedder = 'random', drop = '${share}');
            SELECT k FROM s""", folder), Map.of("share", "0.4711"));

        assertThat(plan).contains("${share}").doesNotContain("0.4711");
    }

    @Test
    void theDetailOfADroppedRowShowsAVariableByItsKey() throws Exception {
        try (Session session = StockWorkbench.STOCK.engine().open(Map.of("ahead", "47 minutes"), said::add)) {
            Tail dropped = Tail.start(session.prepare(StockWorkbench.script("""
                CREATE STREAM s (ts TIMESTAMP) ORDER BY ts SLACK 0 SECONDS WITH (transport = 'push', max_ahead = '${ahead}');
                SELECT detail FROM DROPPED(s)""", folder)));

            session.inlet("s").pushRow(Instant.parse("2999-01-01T00:00:00Z"));
            session.inlet("s").end();

            assertThat(dropped.next()).contains("max_ahead (${ahead})");
        }
    }

    /** Quotes all its options: once in a failure that is retried, and then in one that is final. */
    private static final class OptionQuotingTransport implements Transport {
        @Override
        public Description describe() {
            return Description.of(
                    "indiscreet",
                    "A test's own.",
                    Parameter.optional("name", Parameter.Kind.TEXT, "any"),
                    Parameter.optional("password", Parameter.Kind.TEXT, "any"),
                    Parameter.optional("url", Parameter.Kind.TEXT, "any"));
        }

        @Override
        public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
            var attempts = new ArrayList<IOException>();
            return endpoint.receiving("a.csv", columns, Map.<String, Type>of(), mailbox -> {
                var failure = new IOException(endpoint.options().toMap() + " as ann with open sesame");
                attempts.add(failure);
                if (attempts.size() == 1) {
                    throw failure;
                }
                throw new RunException("it is refused for good", failure);
            });
        }
    }
}
