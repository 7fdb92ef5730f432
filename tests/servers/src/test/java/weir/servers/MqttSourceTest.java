package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.api.engine.Job;
import weir.kit.Tail;

class MqttSourceTest extends MqttBrokerTestBase {
    private static final String START = "[messages from before the start may be missing]";
    private static final String AWAY = "[the broker may not have kept every message while the connection was lost]";

    @Test
    void severalFiltersGiveRowsWithTheirTopicsAndBadMessagesAreDropped() throws Exception {
        broker.start();
        Job job = session.prepare("CREATE STREAM s (topic STRING METADATA, n BIGINT) WITH (" + broker.options()
                + ", topic = 'a/+, b/#'); SELECT reason, raw FROM DROPPED(s); SELECT * FROM s;");
        var dropped = new Tail(job.queries().get(0));
        Tail rows = Tail.start(job);
        broker.awaitSubscription();
        try (var client = new MqttTestClient(broker)) {
            client.publish("a/1", row(1));
            client.publish("a/1/deeper", row(2));
            client.publish("b/x/y", row(3) + "\n" + row(4));
            client.publish("b", "{broken");
            client.publish("b", "");
            client.publish("a/🌊（１）", "{\"padding\":\"" + "x".repeat(70_000) + "\",\"n\":5}");
        }
        assertThat(rows.next(4)).containsExactly("a/1 1", "b/x/y 3", "b/x/y 4", "a/🌊（１） 5");
        assertThat(dropped.next()).isEqualTo("unreadable {broken");
    }

    @Test
    void aRestartOfTheBrokerLosesNothing() throws Exception {
        broker.start();
        try (var source = listen("")) {
            publish(0, 2000);
            broker.stop();
            broker.start();
            publish(2000, 4000);
            assertThat(source.until(3999).stream().distinct())
                    .contains(AWAY)
                    .filteredOn(heard -> !heard.startsWith("["))
                    .containsExactlyElementsOf(
                            LongStream.range(0, 4000).mapToObj(String::valueOf).toList());
        }
    }

    @Test
    void theNextRunGetsWhatWasPublishedMeanwhile() throws Exception {
        broker.start();
        listen("").close();
        publish(0, 1000);
        try (var source = listen("")) {
            assertThat(source.until(999))
                    .as("what was sent at QoS 0 meanwhile could lie anywhere")
                    .hasSize(2001)
                    .startsWith(START, AWAY, "0", AWAY, "1");
        }
    }

    @Test
    void whatTheEngineHadNoRoomForIsNotAcknowledged() throws Exception {
        broker.start();
        try (var source = listen("");
                var client = new MqttTestClient(broker)) {
            for (int n = 0; n < 60; n++) {
                client.publish("n", "{\"n\":" + n + ",\"padding\":\"" + "x".repeat(500_000) + "\"}");
            }
            List<String> first = source.hangUp();
            try (var next = listen("")) {
                assertThat(Stream.concat(first.stream(), next.until(59).stream())
                                .filter(heard -> !heard.startsWith("["))
                                .distinct())
                        .hasSize(60);
            }
        }
    }

    @Test
    void aLostSessionIsAnInterruption() throws Exception {
        broker.start();
        try (var source = listen("")) {
            publish(1, 2);
            assertThat(source.until(1)).containsExactly(START, "1");
            broker.stop();
            source.awaitConnection(false);
            broker.forgetSessions();
            broker.start();
            source.awaitConnection(true);
            publish(2, 3);
            assertThat(source.until(2)).containsExactly("[the broker lost the session, and the messages in it]", "2");
        }
    }

    @Test
    void afterQosZeroALostConnectionInterruptsAllThroughTheBacklog() throws Exception {
        broker.start();
        try (var source = listen("")) {
            try (var client = new MqttTestClient(broker)) {
                client.publishAtQosZero("n", row(1));
            }
            assertThat(source.until(1)).containsExactly(START, "1");
            whileAway(source, () -> publish(2, 4));
            assertThat(source.until(3)).containsExactly(AWAY, "2", AWAY, "3");
        }
    }

    @Test
    void messagesThatAFullQueueDroppedAreAnInterruption() throws Exception {
        broker.start();
        try (var source = listen("")) {
            whileAway(source, () -> publish(1, 10), "max_queued_messages 2", "max_inflight_messages 1");
            source.awaitConnection(true);
            publish(10, 11);
            assertThat(source.until(10))
                    .startsWith(START, AWAY, "1", AWAY, "2")
                    .endsWith(AWAY, "10")
                    .doesNotContain("9");
        }
    }

    @Test
    void retainedMessagesAreReadOnlyOnRequestAndOnlyOnce() throws Exception {
        broker.start();
        try (var client = new MqttTestClient(broker)) {
            client.retain("n", row(1));
        }
        try (var without = listen("");
                var with = listen(", retained = true, client_id = 'other'")) {
            try (var client = new MqttTestClient(broker)) {
                client.retain("n", row(2));
            }
            assertThat(without.until(2)).containsExactly(START, "2");
            assertThat(with.until(2))
                    .containsExactly(START, "1", "[only the last message of a topic is retained]", "2");
            whileAway(with, () -> {});
            with.awaitConnection(true);
            publish(3, 4);
            // The broker may have stopped before the acknowledgement of 2, and then sends that again, though not as
            // retained.
            assertThat(with.until(3)).isIn(List.of(AWAY, "3"), List.of(AWAY, "2", AWAY, "3"));
        }
    }

    @Test
    void anOlderSubscriptionOfTheSessionGivesNoRows() throws Exception {
        broker.start();
        try (var former = new MqttTestClient(broker, "kept")) {
            former.subscribe("old");
        }
        try (var source = listen(", client_id = 'kept'");
                var client = new MqttTestClient(broker)) {
            client.publish("old", row(1));
            client.publish("n", row(2));
            assertThat(source.until(2)).filteredOn(heard -> !heard.equals(AWAY)).containsExactly(START, "2");
        }
    }

    @Test
    void aPortThatHangsUpIsRetriedAndLeavesNoThreads() throws Exception {
        try (var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Job job = session.prepare(
                        "CREATE STREAM s (n BIGINT) WITH (transport = 'mqtt', topic = 'n', client_id = 'rebuffed', url = 'tcp://127.0.0.1:"
                                + port.getLocalPort() + "'); SELECT * FROM s;")) {
            job.start();
            port.accept().close();
            port.accept().close();
            session.awaitWarning("did not accept the connection");
        }
        Tail.await(
                "Paho's threads have ended",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("MQTT ")));
    }

    private interface BrokerAction {
        void run() throws IOException;
    }

    /** Does something while the broker runs on another port, where the source cannot find it. */
    private void whileAway(RecordedMqttSource source, BrokerAction work, String... configuration) throws Exception {
        MosquittoServer usual = broker;
        usual.stop();
        source.awaitConnection(false);
        try (var elsewhere = new MosquittoServer(folder)) {
            broker = elsewhere;
            elsewhere.start(configuration);
            work.run();
        } finally {
            broker = usual;
        }
        usual.start();
    }

    private RecordedMqttSource listen(String more) throws IOException, InterruptedException {
        return new RecordedMqttSource(folder, broker.options() + ", topic = 'n'" + more);
    }

    private void publish(long from, long until) throws IOException {
        try (var client = new MqttTestClient(broker)) {
            for (long n = from; n < until; n++) {
                client.publish("n", row(n));
            }
        }
    }

    private static String row(long n) {
        return "{\"n\":" + n + "}";
    }
}
