package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.kit.Tail;

/** Where a stream is interrupted, on brokers that number their packets in other ways than Mosquitto. */
@Timeout(180)
class MqttMessageGapTest {
    @AutoClose
    private final ScriptedMqttBroker broker;

    @AutoClose
    private RecordedMqttSource source;

    MqttMessageGapTest() throws Exception {
        broker = new ScriptedMqttBroker();
    }

    @BeforeEach
    void connect(@TempDir Path folder) throws Exception {
        source = new RecordedMqttSource(folder, broker.options());
        broker.publish(1, 2, 1);
        source.until(1);
        Tail.await("it was acknowledged", broker::isEmpty);
    }

    @Test
    void idsInTurnDoNotVouchForTheTimeAwayOrForTheBacklog() throws Exception {
        synchronized (broker) {
            broker.hangUp();
            broker.publish(50, 53, 2);
        }
        assertThat(marks(source.until(52))).containsExactly("!", "50", "!", "51", "!", "52");
    }

    @Test
    void aStreamThatNeverPausesGetsOverItsBacklog() throws Exception {
        broker.hangUp();
        sendUntilUninterrupted(2, 2);
    }

    @Test
    void aQueueThatMayHaveOverflowedWhileConnectedInterrupts() throws Exception {
        synchronized (broker) {
            broker.publish(2, 1002, 2);
            broker.publish(5000, 5001, 1002);
        }
        assertThat(marks(source.until(5000))).startsWith("2", "3").endsWith("!", "5000");
        sendUntilUninterrupted(5001, 1003);
    }

    @Test
    void aLossThatTakesTheIdsAlmostRoundHidesNeitherItselfNorTheNext() throws Exception {
        broker.publish(2, 40, 2);
        broker.publish(65_540, 65_560, 5);
        broker.publish(65_570, 65_571, 35);
        assertThat(marks(source.until(65_570)))
                .containsSequence("39", "!", "65540", "65541")
                .endsWith("65559", "!", "65570");
    }

    @Test
    void aBrokerThatReusesItsIdsInterruptsOnce() throws Exception {
        for (int n = 2; n < 30; n += 2) {
            broker.publish(n, n + 2, 1);
        }
        assertThat(marks(source.until(29))).containsOnlyOnce("!");
    }

    /** It sends each row as soon as the last has come, so there is no lull. */
    private void sendUntilUninterrupted(int first, int firstId) throws IOException, InterruptedException {
        for (int sent = 0; sent < 5000; sent++) {
            broker.publish(first + sent, first + sent + 1, firstId + sent);
            if (source.until(first + sent).size() == 1) {
                return;
            }
        }
        throw new AssertionError("every row came after an interruption");
    }

    private static List<String> marks(List<String> heard) {
        return heard.stream().map(entry -> entry.startsWith("[") ? "!" : entry).toList();
    }
}
