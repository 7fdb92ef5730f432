package weir.shell.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jline.reader.History;
import org.junit.jupiter.api.Test;
import weir.api.engine.Engine;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;

class HistoryWithoutSecretsTest {
    @Test
    void onlyLinesThatCanHoldNoSecretAreKept() {
        Description file = Description.of("file", "Files.", Parameter.required("path", Parameter.Kind.TEXT, "where"));
        var history =
                new HistoryWithoutSecrets(() -> List.of(new Engine.Installed("transport", file, "files", 0, false)));
        List<String> harmless = List.of(
                "queries", "SELECT * FROM s WHERE k = 'a';", "CREATE SINK k WITH (path = 'k.csv', format = 'csv');");

        Stream.of(
                        "CREATE SINK k WITH (transport = 'http', url = 'https://example.org/hooks/hush');",
                        "weir:cql \"CREATE SINK k WITH (pasword = 'hush')\"",
                        "  pasword = 'hush');",
                        "  , 'header.X-Key' = 'hush');",
                        "SET pin = 'hush';")
                .forEach(history::add);
        harmless.forEach(history::add);

        assertThat(history).extracting(History.Entry::line).isEqualTo(harmless);
    }
}
