package weir.kafka.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.kit.StoredDataFolderFixture;
import weir.kit.StoredDataFolderSession;
import weir.kit.Tail;
import weir.kit.Workbench;

/** Goes on from what version 1.0 stored. Each of the numbers 1 to 10 must count once. */
class KafkaUpgradeTest {
    private static final String TOPIC_ID = "topic-id";

    @RegisterExtension
    final KafkaTestBase rig = new KafkaTestBase();

    private final Workbench bench = Workbench.ofClassPath().at(Clock.systemUTC());

    @TempDir
    Path folder;

    @Test
    void aStreamGoesOnFromItsOffsets() throws Exception {
        var storedFolder = new StoredDataFolderFixture("source");
        rig.topic.create(2);
        rig.topic.send(0, rows(1, 3, 5));
        rig.topic.send(1, rows(2, 4));
        if (storedFolder.isToBeStored()) {
            try (var run = StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings())) {
                run.awaitRead("consumed", 5);
                run.checkpoint();
                storedFolder.store(run.data(), Map.of(TOPIC_ID, rig.topic.id().toString()));
            }
        }
        rig.topic.send(0, rows(7, 9, 200));
        rig.topic.send(1, rows(6, 8, 10, 200));
        // With another id, it would be a topic that was made anew, and be read from its start.
        rig.broker
                .proxy()
                .disguise(rig.topic.id(), Uuid.fromString(storedFolder.results().get(TOPIC_ID)));
        try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings())) {
            assertThat(run.firstRow("consumed.csv")).isEqualTo("10,55");
            run.awaitRead("consumed", 12);
        }
    }

    @Test
    void sinksGetTheResultsThatWaitedAndThenTheBacklog() throws Exception {
        var storedFolder = new StoredDataFolderFixture("sinks");
        rig.topic.create(1);
        if (storedFolder.isToBeStored()) {
            try (var run = StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings())) {
                run.push("numbers", 1, 3);
                Tail.await("both sinks had three", () -> rig.topic.committed().size() == 6);
                run.checkpoint();
                rig.broker.proxy().cut();
                run.pileUp();
                storedFolder.store(run.data(), Map.of());
            }
            rig.broker.proxy().mend();
        }
        int before = rig.topic.committed().size();
        try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings())) {
            run.finishNumbers();
        }
        Tail.await("all was committed", () -> rig.topic.committed().size() >= before + 14);
        for (String form : new String[] {"{\"sink\":\"plain\",\"n\":#}", "# {\"sink\":\"keyed\",\"n\":#}"}) {
            assertThat(rig.topic.committed().stream().skip(before))
                    .filteredOn(message -> message.contains("plain") == form.contains("plain"))
                    .containsExactlyElementsOf(IntStream.rangeClosed(4, 10)
                            .mapToObj(n -> form.replace("#", "" + n))
                            .toList());
        }
    }

    private Map<String, String> settings() {
        return Map.of("SERVERS", rig.broker.proxy().address(), "TOPIC", rig.topic.name());
    }

    private static String[] rows(int... numbers) {
        return IntStream.of(numbers).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new);
    }
}
