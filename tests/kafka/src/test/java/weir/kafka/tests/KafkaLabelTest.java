package weir.kafka.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.kit.Tail;

class KafkaLabelTest {
    @RegisterExtension
    final KafkaTestBase rig = new KafkaTestBase();

    @Test
    void labelsAreRightWithPartitionsFarApartInTime() throws Exception {
        rig.topic.create(2);
        rig.topic.send(
                0,
                rows("A", IntStream.rangeClosed(0, 2000).map(beat -> beat * 5).toArray()));
        Tail tail = rig.start("""
                CREATE TABLE fleet (bus STRING) WITH (path = 'fleet.csv');
                CREATE STREAM s (ts BIGINT, bus STRING) ORDER BY ts SLACK 0 WITH (DIRECT);
                CREATE HIERARCHY ON s (bus) FROM fleet;
                CREATE COMPLETENESS ON s WITH (every = 5);
                SELECT window_start, bus, COUNT(*), COMPLETENESS() FROM s [TUMBLE 10] GROUP BY bus INCLUDE EMPTY""");
        rig.topic.send(1, rows("B", 0, 5, 10, 30, 35, 40));
        assertThat(tail.next(8))
                .containsExactly(
                        "0 A 2 COMPLETE",
                        "0 B 2 COMPLETE",
                        "10 A 2 COMPLETE",
                        "10 B 1 PARTIAL",
                        "20 A 2 COMPLETE",
                        "20 B 0 UNKNOWN",
                        "30 A 2 COMPLETE",
                        "30 B 2 COMPLETE");
        assertThat(tail.rest()).isEmpty();
    }

    @Test
    void aStartAtTheLatestOffsetLeavesItsFirstWindowInDoubt() throws Exception {
        rig.topic.create(1);
        send(1, 2);
        Tail tail = vouchedFor("DIRECT, start = 'latest'");
        awaitConnection(tail);
        send(5, 11, 21);
        assertThat(tail.next(2)).containsExactly("0 1 PARTIAL", "10 1 COMPLETE");
    }

    @Test
    void soDoesAStartThatRetentionHasMoved() throws Exception {
        rig.topic.create(1);
        send(1, 2, 5, 11, 21);
        rig.topic.deleteBefore(2);
        assertThat(vouchedFor("DIRECT").next(2)).containsExactly("0 1 PARTIAL", "10 1 COMPLETE");
        rig.awaitWarning("the offsets 0 to 1 of " + rig.topic.name() + "-0 were deleted before they were read");
    }

    @Test
    void offsetsThatAreDeletedUnreadLeaveTheirWindowInDoubt() throws Exception {
        Tail tail = readOneWindowAndLoseTouch();
        send(12, 15, 21, 31);
        rig.topic.deleteBefore(3);
        rig.broker.proxy().mend();
        assertThat(tail.next(2)).containsExactly("10 2 PARTIAL", "20 1 COMPLETE");
    }

    @Test
    void aTopicThatIsMadeAnewIsReadFromItsStart() throws Exception {
        Tail tail = readOneWindowAndLoseTouch();
        rig.topic.delete();
        rig.topic.create(1);
        send(15, 16, 21, 31);
        rig.broker.proxy().mend();
        assertThat(tail.next(2)).containsExactly("10 3 PARTIAL", "20 1 COMPLETE");
        rig.awaitWarning("was deleted and made anew");
    }

    @Test
    void aLogThatIsCutBackAndGrowsAgainIsReadFromTheCut() throws Exception {
        Tail tail = readOneWindowAndLoseTouch();
        rig.broker.stop();
        Path partition = rig.broker.folder().resolve(rig.topic.name() + "-0");
        try (var files = Files.list(partition)) {
            for (Path file :
                    files.filter(file -> !file.endsWith("partition.metadata")).toList()) {
                Files.delete(file);
            }
        }
        rig.broker.start();
        send(15, 16, 21, 31);
        rig.broker.proxy().mend();
        assertThat(tail.next(2)).containsExactly("10 3 PARTIAL", "20 1 COMPLETE");
        rig.awaitWarning("was cut back from offset 2 to 0");
    }

    @Test
    void whatCompactionTookLeavesItsWindowInDoubt() throws Exception {
        rig.topic.create(1, Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        for (int time : List.of(1, 2, 5, 11, 21)) {
            rig.topic.send(List.of(rig.topic.message(0, "k" + (time == 2 ? 5 : time), rows("A", time)[0])));
        }
        Tail.await("the topic was compacted", () -> rig.topic.committed().size() == 4);
        assertThat(vouchedFor("DIRECT").next(2)).containsExactly("0 2 PARTIAL", "10 1 COMPLETE");
    }

    /** A statement vouches for all time, so only an interruption can weaken a label. */
    private Tail vouchedFor(String options) {
        return rig.start("CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (" + options + """
                );
                CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
                CREATE COMPLETENESS ON s FROM said;
                SELECT window_start, COUNT(*), COMPLETENESS() FROM s [TUMBLE 10]""");
    }

    private Tail readOneWindowAndLoseTouch() throws Exception {
        rig.topic.create(1);
        send(1, 11);
        Tail tail = vouchedFor("RELAYED, kafka.default.api.timeout.ms = 1000");
        assertThat(tail.next()).isEqualTo("0 1 COMPLETE");
        rig.broker.proxy().cut();
        Tail.await(
                "the connection was lost", () -> !tail.query().status().reason().isEmpty());
        return tail;
    }

    private static void awaitConnection(Tail tail) throws InterruptedException {
        Tail.await("it was connected", () -> tail.query().status().reason().isEmpty());
    }

    private void send(int... times) throws Exception {
        rig.topic.send(0, rows("A", times));
    }

    private static String[] rows(String bus, int... times) {
        return IntStream.of(times)
                .mapToObj(time -> "{\"ts\": " + time + ", \"bus\": \"" + bus + "\"}")
                .toArray(String[]::new);
    }
}
