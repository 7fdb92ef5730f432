package weir.flink.tests;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import weir.kafka.tests.TopicClient;

/** Generated readings that go on coming, to a topic and to a file. Now and then one is lost, and for a while a whole street is silent. */
final class GeneratedMeters implements AutoCloseable {
    static final long MINUTE = 60_000;

    private static final int COUNT = 60;
    private static final int STREETS = 7;
    private static final int PARTITIONS = 4;
    private static final long PERIOD = 10_000;
    private static final long START = Instant.parse("2024-05-01T05:30:00Z").toEpochMilli();

    private final Thread sender;
    private volatile long time = START;
    private volatile boolean stopped;

    GeneratedMeters(Path file, TopicClient topic) throws Exception {
        topic.create(PARTITIONS);
        sender = new Thread(() -> send(file, topic));
        sender.start();
    }

    static String roster() {
        return IntStream.range(0, COUNT)
                .mapToObj(meter -> "s" + meter % STREETS + ",m" + meter)
                .collect(joining("\n", "street,meter\n", "\n"));
    }

    /** All readings before it have been sent. */
    long time() {
        return time;
    }

    private void send(Path file, TopicClient topic) {
        var random = new SplittableRandom(1);
        try (Writer lines = Files.newBufferedWriter(file);
                Producer<byte[], byte[]> producer = topic.producer(Map.of())) {
            for (long round = 0; !stopped; round++) {
                for (int meter = 0; meter < COUNT; meter++) {
                    boolean silent = meter % STREETS == 0 && round % 100 > 70;
                    if (!silent && random.nextInt(300) != 0) {
                        String row = "{\"ts\":\"%s\",\"meter\":\"m%d\",\"kwh\":%d}"
                                .formatted(Instant.ofEpochMilli(time + meter), meter, random.nextInt(4));
                        lines.write(row + "\n");
                        var unused = producer.send(topic.message(meter % PARTITIONS, null, row));
                    }
                }
                producer.flush();
                time = START + (round + 1) * PERIOD;
                Thread.sleep(50);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        sender.join();
    }
}
