package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.kit.StoredDataFolderFixture;
import weir.kit.StoredDataFolderSession;
import weir.kit.Workbench;

/** Goes on from what version 1.0 stored. Each of the numbers 1 to 10 must count once. */
class MqttUpgradeTest extends MqttBrokerTestBase {
    private final Workbench bench = Workbench.ofClassPath().at(Clock.systemUTC());

    @Test
    void aStreamGoesOnWithItsOpenWindowAndItsJournal() throws Exception {
        var storedFolder = new StoredDataFolderFixture("mqtt-source");
        broker.start();
        if (storedFolder.isToBeStored()) {
            try (var run = StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings())) {
                broker.awaitSubscription();
                publish(1, 5);
                run.awaitRead("heard", 5);
                run.checkpoint();
                publish(6, 10);
                run.awaitRead("heard", 10);
                storedFolder.store(run.data(), Map.of());
            }
        }
        try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings())) {
            broker.awaitSubscription();
            publish(200, 200);
            assertThat(run.firstRow("heard.csv")).isEqualTo("10,55");
        }
    }

    @Test
    void aSinkGetsTheResultsThatWaitedAndThenTheBacklog() throws Exception {
        var storedFolder = new StoredDataFolderFixture("mqtt-sink");
        broker.start();
        if (storedFolder.isToBeStored()) {
            try (var reader = new MqttTestClient(broker);
                    var run =
                            StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings())) {
                reader.subscribe("out/+");
                run.push("numbers", 1, 3);
                assertReceives(reader, 1, 3);
                run.checkpoint();
                broker.stop();
                run.pileUp();
                storedFolder.store(run.data(), Map.of());
            }
            broker.start();
        }
        try (var reader = new MqttTestClient(broker)) {
            reader.subscribe("out/+");
            try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings())) {
                run.finishNumbers();
            }
            assertReceives(reader, 4, 10);
        }
    }

    private Map<String, String> settings() {
        return Map.of("BROKER", "tcp://127.0.0.1:" + broker.port());
    }

    private void publish(int first, int last) throws Exception {
        try (var client = new MqttTestClient(broker)) {
            for (int n = first; n <= last; n++) {
                client.publish("in", "{\"n\":" + n + "}");
            }
        }
    }

    private static void assertReceives(MqttTestClient reader, int first, int last) throws Exception {
        for (int n = first; n <= last; n++) {
            assertThat(reader.receive()).isEqualTo("out/" + n + " {\"n\":" + n + "}");
        }
    }
}
