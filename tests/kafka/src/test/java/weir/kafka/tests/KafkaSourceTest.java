package weir.kafka.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.api.engine.Job;
import weir.kit.Tail;

class KafkaSourceTest {
    @RegisterExtension
    final KafkaTestBase rig = new KafkaTestBase();

    @Test
    void aMessageComesWithItsMetadataAndATombstoneIsNoRow() throws Exception {
        rig.topic.create(2);
        String name = rig.topic.name();
        rig.topic.send(List.of(
                rig.topic.message(1, "Zoë", "{\"n\": 1}"),
                rig.topic.message(1, "Zoë", null),
                rig.topic.message(1, null, "{\"n\": 2}\n{\"n\": 3}"),
                rig.topic.message(1, null, ""),
                new ProducerRecord<>(name, 1, new byte[] {0, -1}, "{\"n\": 4}".getBytes(UTF_8))));
        Tail tail = rig.start("""
                CREATE STREAM s (n BIGINT, topic STRING METADATA, key STRING METADATA, partition BIGINT METADATA, offset BIGINT METADATA)
                  WITH (DIRECT);
                SELECT * FROM s""");
        assertThat(tail.next(4))
                .containsExactly(
                        "1 " + name + " Zoë 1 0",
                        "2 " + name + " null 1 2",
                        "3 " + name + " null 1 2",
                        "4 " + name + " 0x00ff 1 4");
        assertThat(rig.warnings).singleElement().asString().contains(name + "-1 has a tombstone at offset 1");
    }

    @Test
    void aTableHasTheLastMessageOfEachKeyBeforeAnyStreamAndThenFollowsItsTopic() throws Exception {
        rig.topic.create(2, Map.of("cleanup.policy", "compact"));
        rig.topic.send(List.of(
                rig.topic.message(0, "a", "{\"line\": 1}"),
                rig.topic.message(1, "b", "{\"line\": 1}"),
                rig.topic.message(0, "a", "{\"line\": 2}"),
                rig.topic.message(1, "b", null)));
        Job job = rig.prepare("""
                CREATE TABLE fleet (k STRING METADATA FROM 'key', line BIGINT, PRIMARY KEY (k)) WITH (DIRECT);
                CREATE STREAM s (k STRING) WITH (transport = 'push');
                SELECT s.k, line FROM s LEFT JOIN fleet ON s.k = fleet.k""");
        Tail tail = Tail.start(job);
        job.inlet("s").pushRow("a");
        job.inlet("s").pushRow("b");
        assertThat(tail.next(2)).containsExactly("a 2", "b null");
        assertThat(rig.warnings).isEmpty();

        rig.topic.send(List.of(rig.topic.message(0, "a", null)));
        rig.awaitWarning("fleet has new rows, 0 in all");
        job.inlet("s").pushRow("a");
        assertThat(tail.next()).isEqualTo("a null");
    }

    @Test
    void anUnreadableMessageIsDroppedWithItsOffset() throws Exception {
        rig.topic.create(1);
        rig.topic.send(0, "{\"n\": 1}", "{\"n\": 2}", "{\"n\": \"three\"}");
        Tail tail = rig.start("CREATE STREAM s (n BIGINT) WITH (DIRECT); SELECT reason, position, raw FROM DROPPED(s)");
        assertThat(tail.next()).isEqualTo("unreadable 2 {\"n\": \"three\"}");
    }

    @Test
    void everyCodecIsRead() throws Exception {
        rig.topic.create(1);
        List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (var producer = rig.topic.producer(Map.of("compression.type", codec))) {
                producer.send(rig.topic.message(0, null, codec + ",1")).get();
            }
        }
        Tail tail = rig.start("""
                CREATE STREAM s (codec STRING, n BIGINT) WITH (DIRECT, format = 'csv', header = false);
                SELECT codec FROM s""");
        assertThat(tail.next(4)).isEqualTo(codecs);
    }

    @Test
    void abortedMessagesAreNeverRows() throws Exception {
        rig.topic.create(1);
        try (var producer = rig.topic.producer(Map.of("transactional.id", rig.topic.name()))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(rig.topic.message(0, null, row(1))).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(rig.topic.message(0, null, row(2))).get();
            producer.commitTransaction();
        }
        assertThat(numbers("").next()).isEqualTo("2");
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void aMissingTopicIsWaitedForAndAllOfItIsNew() throws Exception {
        Tail tail = numbers(", start = 'latest'");
        rig.awaitWarning("s: there is no topic " + rig.topic.name() + " at " + rig.broker.servers() + "; retrying");
        rig.topic.create(1);
        rig.topic.send(0, row(1));
        assertThat(tail.next()).isEqualTo("1");
    }

    @Test
    void aNewPartitionIsReadFromItsStart() throws Exception {
        rig.topic.create(1);
        rig.topic.send(0, row(1));
        Tail tail = numbers("");
        assertThat(tail.next()).isEqualTo("1");
        rig.topic.grow(2);
        rig.topic.send(1, row(2), row(3));
        assertThat(tail.next(2)).containsExactly("2", "3");
    }

    @Test
    void aRestartOfTheBrokerLosesAndRepeatsNothing() throws Exception {
        rig.topic.create(2);
        Tail tail = numbers(", kafka.default.api.timeout.ms = 1500, kafka.max.poll.records = 7");
        send(0, 3000);
        assertThat(tail.next(3000)).containsExactlyInAnyOrderElementsOf(texts(0, 3000));
        send(3000, 6000);
        rig.warnings.clear();
        rig.broker.stop();
        rig.awaitWarning("; retrying");
        rig.broker.start();
        send(6000, 7000);
        assertThat(tail.next(4000)).containsExactlyInAnyOrderElementsOf(texts(3000, 7000));
        assertThat(rig.warnings).contains("s is connected again");
        assertThat(tail.rest()).isEmpty();
    }

    @Test
    void aPasswordOpensTheBrokerAndAWrongOneIsNotRepeated() throws Exception {
        rig.topic.create(1);
        rig.topic.send(0, row(1));
        String script = """
                CREATE STREAM NAME (n BIGINT) WITH (GUARDED, kafka.security.protocol = 'SASL_PLAINTEXT', kafka.sasl.mechanism = 'PLAIN',
                  kafka.sasl.jaas.config = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="ada" password="WORD";');
                SELECT n FROM NAME""";
        Job job = rig.prepare(script.replace("NAME", "s").replace("WORD", EmbeddedKafka.PASSWORD));
        assertThat(job.explain()).doesNotContain(EmbeddedKafka.PASSWORD);
        assertThat(Tail.start(job).next()).isEqualTo("1");
        assertThat(KafkaTestBase.failureOf(rig.start(script.replace("NAME", "t").replace("WORD", "open-barley"))))
                .contains("t: cannot log in to " + rig.broker.guardedServers(), "Invalid username or password")
                .doesNotContain("barley");
    }

    private Tail numbers(String options) {
        return rig.start("CREATE STREAM s (n BIGINT) WITH (DIRECT" + options + "); SELECT n FROM s");
    }

    private void send(int from, int to) throws Exception {
        rig.topic.send(IntStream.range(from, to)
                .mapToObj(n -> rig.topic.message(n % 2, null, row(n)))
                .toList());
    }

    private static List<String> texts(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }

    private static String row(int n) {
        return "{\"n\": " + n + "}";
    }
}
