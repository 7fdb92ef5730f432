package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From devices, through Mosquitto and Weir, to an alert and to PostgreSQL. */
@Timeout(180)
class MqttToPostgresTest {
    private static final String SCRIPT = """
            CREATE TABLE meters (street STRING, meter STRING) WITH (%1$s, table = 'meters');
            CREATE STREAM readings (topic STRING METADATA, ts TIMESTAMP, kwh BIGINT, meter AS SPLIT_PART(topic, '/', 2))
              ORDER BY ts SLACK 10 SECONDS WITH (%2$s, topic = 'meters/+', unique = 'meter, ts');
            CREATE HIERARCHY ON readings (street, meter) FROM meters;
            CREATE COMPLETENESS ON readings WITH (every = '1 minute');
            CREATE SINK alerts WITH (%2$s, topic = 'alerts/{meter}');
            CREATE SINK totals WITH (%1$s, table = 'totals', key = 'window_start, street');
            INSERT INTO alerts SELECT meter, since, until FROM GAPS(readings);
            INSERT INTO totals SELECT window_start, street, SUM(kwh) AS kwh, COMPLETENESS() AS status
              FROM readings [TUMBLE 2 MINUTES] GROUP BY street INCLUDE EMPTY;
            """;

    @Test
    void aSilentDeviceFiresOneAlertWhichClearsAndItsResultsSaySo(@TempDir Path folder) throws Exception {
        try (var broker = new MosquittoServer(folder);
                var database = new PostgresServer();
                var session = new WarningRecordingSession(folder)) {
            broker.start();
            database.execute(
                    "CREATE TABLE meters (street text, meter text); INSERT INTO meters VALUES ('Elm', 'e1'), ('Elm', 'e2'), ('Oak', 'o1')");
            session.prepare(SCRIPT.formatted(database.options(), broker.options()))
                    .start();
            broker.awaitSubscription();
            try (var clients = new MqttTestClient(broker);
                    var pager = new MqttTestClient(broker)) {
                pager.subscribe("alerts/+");
                report(clients, 0, 3, "e1", "e2", "o1");
                report(clients, 3, 6, "e1", "o1");
                assertThat(pager.receive())
                        .isEqualTo("alerts/e2 {\"meter\":\"e2\",\"since\":\"2024-05-01T08:03:00Z\",\"until\":null}");
                report(clients, 6, 10, "e1", "e2", "e2", "o1");
                assertThat(pager.receive())
                        .isEqualTo(
                                "alerts/e2 {\"meter\":\"e2\",\"since\":\"2024-05-01T08:03:00Z\",\"until\":\"2024-05-01T08:06:00Z\"}");
                database.await(
                        "SELECT to_char(window_start, 'HH24:MI'), street, kwh, status FROM totals ORDER BY 1, 2",
                        "08:00 Elm 4 COMPLETE",
                        "08:00 Oak 2 COMPLETE",
                        "08:02 Elm 3 PARTIAL",
                        "08:02 Oak 2 COMPLETE",
                        "08:04 Elm 2 PARTIAL",
                        "08:04 Oak 2 COMPLETE",
                        "08:06 Elm 4 COMPLETE",
                        "08:06 Oak 2 COMPLETE");
                clients.publish("alerts/none", "more");
                assertThat(pager.receive()).isEqualTo("alerts/none more");
            }
        }
    }

    private static void report(MqttTestClient clients, int from, int until, String... meters) throws IOException {
        for (int minute = from; minute < until; minute++) {
            for (String meter : meters) {
                clients.publish("meters/" + meter, "{\"ts\":\"2024-05-01T08:0" + minute + ":00Z\",\"kwh\":1}");
            }
        }
    }
}
