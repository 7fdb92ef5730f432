package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Workbench;

/** Plans a stream and a sink of each stock transport with a secret in each option in turn. No query is started. */
class ConnectorOptionSecretsTest {
    private static final String SECRET = "Hunter2-s3cr3t";
    private static final Map<String, Map<String, String>> NEEDED = Map.of(
            "file", Map.of("path", "a.csv"),
            "tcp", Map.of("port", "1"),
            "http", Map.of("url", "http://127.0.0.1:1/"),
            "mqtt", Map.of("url", "tcp://127.0.0.1:1", "topic", "t", "username", "u"),
            "kafka", Map.of("servers", "127.0.0.1:1", "topic", "t"),
            "jdbc", Map.of("url", "jdbc:postgresql://127.0.0.1:1/d", "table", "t"));
    private static final List<String> URLS = List.of(
            "http://ann:" + SECRET + "@127.0.0.1:1/",
            "htp://127.0.0.1:1/hooks/" + SECRET,
            "http://127.0.0.1:1/?sig=" + SECRET,
            "jdbc:postgresql://127.0.0.1:1?sslpassword=" + SECRET);

    private final Engine engine = Workbench.ofClassPath().engine();
    private final List<String> said = new ArrayList<>();
    private int accepted;

    @TempDir
    Path folder;

    @Test
    void noErrorWarningOrPlanQuotesIt() {
        List<Engine.Installed> transports = engine.plugins().stream()
                .filter(plugin -> plugin.extensionPoint().equals("transport"))
                .toList();
        assertThat(transports).extracting(plugin -> plugin.description().name()).containsAll(NEEDED.keySet());

        for (Engine.Installed transport : transports) {
            String name = transport.description().name();
            Stream.concat(
                            transport.description().parameters().stream()
                                    .map(option -> option.name().replace("*", "sasl.jaas.config")),
                            Stream.of("format", "pasword"))
                    .forEach(key -> {
                        plan(name, key, "${X}");
                        URLS.forEach(url -> plan(name, key, url));
                        if (key.matches("pass?word|token|.*jaas.*")) {
                            plan(name, key, SECRET);
                        }
                    });
        }

        assertThat(accepted).isGreaterThan(50);
        assertThat(said)
                .filteredOn(text -> text.matches("(?is).*(hunter2|s3cr3t).*"))
                .isEmpty();
    }

    private void plan(String transport, String key, String value) {
        var options = new HashMap<>(NEEDED.getOrDefault(transport, Map.of()));
        options.put("transport", transport);
        options.put(key, value);
        String list = options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
                .collect(Collectors.joining(", ", " WITH (", "); "));
        for (String text : List.of(
                "CREATE STREAM s (n BIGINT)" + list.replace("'url' = 'http://127.0.0.1:1/'", "port = 1")
                        + "SELECT n FROM s",
                "CREATE SINK k" + list + "INSERT INTO k SELECT 1 AS n",
                "CREATE SINK k" + list + "SELEC 1")) {
            try (Session session = engine.open(Map.of("X", SECRET), said::add);
                    Job job = session.prepare(new Script("a.cql", text, folder))) {
                said.add(job.explain());
                accepted++;
            } catch (ScriptException wrong) {
                said.add(wrong.getMessage());
            }
        }
    }
}
