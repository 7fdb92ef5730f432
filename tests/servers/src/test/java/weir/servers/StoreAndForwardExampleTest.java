package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.kit.Workbench;

/** The example does what its README shows, with a restart before the backlog comes. */
class StoreAndForwardExampleTest extends DatabaseTestBase {
    private static final Path EXAMPLE =
            Path.of("../../examples/store-and-forward").toAbsolutePath().normalize();
    private static final String DISTANCES =
            "SELECT to_char(hour, 'HH24:MI'), depot, km, status FROM distances ORDER BY 1, 2";

    @Test
    void aBacklogTurnsPartialHoursCompleteAndTheAlertDoesNotWaitForIt() throws Exception {
        int port = InstalledServerExecutables.freePort();
        var script = new Script(
                "trucks.cql",
                Files.readString(EXAMPLE.resolve("trucks.cql")).replace("8081", Integer.toString(port)),
                EXAMPLE);
        Map<String, String> variables =
                Map.of("DB_URL", database.url(), "DB_USER", "weir", "DB_PASSWORD", PostgresServer.PASSWORD);
        Engine engine = Workbench.ofClassPath().at(Clock.systemUTC()).engine();

        try (Session session = engine.open(folder, variables, warning -> {})) {
            session.prepare(script).start();
            post(port, "morning.csv");
            database.await(
                    DISTANCES,
                    "08:00 north 72 PARTIAL",
                    "08:00 south 43 COMPLETE",
                    "09:00 north 77 PARTIAL",
                    "09:00 south 47 COMPLETE");
            database.await(
                    "SELECT truck, to_char(since, 'HH24:MI'), to_char(until, 'HH24:MI') FROM outages",
                    "t2 08:30 09:30");
        }
        try (Session session = engine.open(folder, variables, warning -> {})) {
            session.restored().forEach(restored -> restored.job().start());
            post(port, "backlog.csv");
            database.await(
                    DISTANCES,
                    "08:00 north 100 COMPLETE",
                    "08:00 south 43 COMPLETE",
                    "09:00 north 93 COMPLETE",
                    "09:00 south 47 COMPLETE");
        }
    }

    private static void post(int port, String file) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/"))
                .POST(HttpRequest.BodyPublishers.ofFile(EXAMPLE.resolve(file)))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isBetween(200, 299);
    }
}
