package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.kit.Tail;

class MqttSinkTest extends MqttBrokerTestBase {
    @Test
    void aValueStaysWithinItsLevelOfTheTopic() throws Exception {
        broker.start();
        Files.writeString(folder.resolve("names.csv"), "name\nplain\na/b\n+#\n$SYS\n5%\nZürich 🌊\n\"x\ny\"\n");
        try (var client = new MqttTestClient(broker)) {
            client.subscribe("+/to/+");
            session.run(
                    "CREATE TABLE names (name STRING) WITH (path = 'names.csv'); CREATE SINK out WITH ("
                            + broker.options()
                            + ", topic = '{Name}/to/{nothing}'); INSERT INTO out SELECT name, CAST(NULL AS BIGINT) AS nothing FROM names;");
            assertThat(client.receive()).isEqualTo("plain/to/null {\"name\":\"plain\",\"nothing\":null}");
            for (String level : List.of("a%2Fb", "%2B%23", "%24SYS", "5%25", "Zürich %F0%9F%8C%8A", "x%0Ay")) {
                assertThat(client.receive()).startsWith(level + "/to/null {");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"max_packet_size 500"})
    void aMessageOverTheBrokersSizeCostsOneRow(String limit) throws Exception {
        broker.start(limit);
        try (var client = new MqttTestClient(broker)) {
            client.subscribe("n");
            Job job = session.prepare(WarningRecordingSession.NUMBERS + "CREATE SINK out WITH (" + broker.options()
                    + ", topic = 'n'); INSERT INTO out SELECT n, CASE WHEN n = 1 THEN '" + "x".repeat(600)
                    + "' END AS note FROM numbers;");
            job.start();
            WarningRecordingSession.push(job, 0, 3);

            assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
            assertThat(List.of(client.receive(), client.receive()))
                    .containsExactly("n {\"n\":0,\"note\":null}", "n {\"n\":2,\"note\":null}");
            assertThat(job.queries().get(0).dropped().latest())
                    .singleElement()
                    .satisfies(loss -> assertThat(loss.raw()).startsWith("1, xxx"));
        }
    }

    @Test
    void aRestartOfTheBrokerLosesNothing() throws Exception {
        broker.start();
        try (var client = new MqttTestClient(broker, "reader")) {
            client.subscribe("n");
        }
        Job job = session.prepare(WarningRecordingSession.NUMBERS + "CREATE SINK out WITH (" + broker.options()
                + ", topic = 'n'); INSERT INTO out SELECT n FROM numbers;");
        try (var witness = new MqttTestClient(broker)) {
            witness.subscribe("n");
            job.start();
            WarningRecordingSession.push(job, 0, 3000);
            witness.receive();
            broker.stop();
        }
        WarningRecordingSession.push(job, 3000, 3100);
        session.awaitWarning("retrying");
        broker.start();
        assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
        var received = new LinkedHashSet<String>();
        try (var client = new MqttTestClient(broker, "reader")) {
            while (!received.contains("n {\"n\":3099}")) {
                received.add(client.receive());
            }
        }
        assertThat(List.copyOf(received))
                .isEqualTo(LongStream.range(0, 3100)
                        .mapToObj(n -> "n {\"n\":" + n + "}")
                        .toList());
    }

    @Test
    void aQueryStopsWhileItsBrokerIsDown() throws Exception {
        broker.start();
        Job job = session.prepare(WarningRecordingSession.NUMBERS + "CREATE SINK out WITH (" + broker.options()
                + ", topic = 'n'); INSERT INTO out SELECT n FROM numbers;");
        Tail rows = Tail.start(job);
        WarningRecordingSession.push(job, 0, 1);
        rows.next();
        broker.stop();
        WarningRecordingSession.push(job, 1, 2);
        session.awaitWarning("retrying");
        job.close();
        job.await();
        assertThat(rows.query().status().state()).isEqualTo(Query.State.STOPPED);
    }
}
