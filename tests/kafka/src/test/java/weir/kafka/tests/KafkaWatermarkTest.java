package weir.kafka.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.api.engine.Job;
import weir.kit.Tail;

/** Rows fall in the hour before the rig's clock. */
class KafkaWatermarkTest {
    @RegisterExtension
    final KafkaTestBase rig = new KafkaTestBase();

    private Job job;
    private Tail rows;
    private Tail windows;

    @Test
    void aSlowPartitionMakesNoRowLate() throws Exception {
        rig.topic.create(2);
        send(0, IntStream.range(0, 31).toArray());
        start("DIRECT");
        rows.next(31);
        assertThat(windows.rest()).isEmpty();
        send(1, 1, 2, 11, 30);
        assertThat(windows.next(3)).containsExactly("12", "11", "10");
        assertThat(job.intakes().get(0).losses()).isEmpty();
    }

    @Test
    void anEmptyPartitionHoldsWindowsBackUntilItIsIdle() throws Exception {
        rig.topic.create(2);
        send(0, 1, 2, 30);
        start("DIRECT, idle = '1 minute'");
        rows.next(3);
        rig.clock.advance(Duration.ofSeconds(59));
        send(0, 31);
        rows.next();
        assertThat(windows.rest()).isEmpty();
        assertThat(windowsOnceIdle(2)).containsExactly("2", "2");
    }

    @Test
    void aPartitionWithAnOpenTransactionIsNotIdle() throws Exception {
        rig.topic.create(2);
        try (var producer = rig.topic.producer(Map.of("transactional.id", rig.topic.name()))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(rig.topic.message(1, null, row(2))).get();
            send(0, 1);
            start("DIRECT, idle = '1 minute'");
            rows.next();
            letMinutesPass();
            producer.commitTransaction();
        }
        assertThat(windowsOnceIdle(1)).containsExactly("2");
    }

    @Test
    void aBrokerThatCannotBeReachedIsNotIdle() throws Exception {
        rig.topic.create(1);
        send(0, 1);
        start("RELAYED, idle = '1 minute', kafka.default.api.timeout.ms = 1000");
        rows.next();
        rig.broker.proxy().cut();
        Tail.await(
                "the status told of it", () -> windows.query().status().reason().contains("no answer"));
        letMinutesPass();
        send(0, 2, 3);
        rig.broker.proxy().mend();
        assertThat(windowsOnceIdle(1)).containsExactly("3");
        assertThat(job.intakes().get(0).losses()).isEmpty();
    }

    private void start(String options) {
        job = rig.prepare("CREATE STREAM s (ts TIMESTAMP) ORDER BY ts SLACK 0 SECONDS WITH (" + options
                + "); SELECT ts FROM s; SELECT COUNT(*) FROM s [TUMBLE 10 MINUTES]");
        rows = new Tail(job.queries().get(0));
        windows = Tail.start(job);
    }

    /** The pauses give a wrong engine the time to act on the clock. A right one passes however long they are. */
    private void letMinutesPass() throws InterruptedException {
        for (int step = 0; step < 5; step++) {
            rig.clock.advance(Duration.ofMinutes(2));
            Thread.sleep(50);
        }
    }

    private List<String> windowsOnceIdle(int count) throws InterruptedException {
        var closed = new ArrayList<String>();
        Tail.await("windows closed", () -> {
            rig.clock.advance(Duration.ofSeconds(10));
            closed.addAll(windows.rest());
            return closed.size() >= count;
        });
        return closed;
    }

    private void send(int partition, int... minutes) throws Exception {
        rig.topic.send(
                partition,
                IntStream.of(minutes).mapToObj(KafkaWatermarkTest::row).toArray(String[]::new));
    }

    private static String row(int minute) {
        return "{\"ts\": \"2030-01-01T00:%02d:00Z\"}".formatted(minute);
    }
}
