package weir.kafka.crash;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import weir.kafka.tests.TopicClient;

/** Generated meters with outages, stuck values, disorder and broken lines, which write to a file and a topic without a pause. */
final class FaultyMeterGenerator implements AutoCloseable {
    /** The event time that passes in one round. */
    static final int ROUND = 60;

    private static final int METERS = 9;
    private static final int PERIOD = 10;
    private static final int PARTITIONS = 3;

    private final Random random;
    private final Path file;
    private final TopicClient topic;
    private final Producer<byte[], byte[]> producer;
    private final int[] values = new int[METERS];
    private final RepeatingThread repeatingThread;
    private final AtomicLong time = new AtomicLong();

    FaultyMeterGenerator(long seed, Path file, TopicClient topic) throws Exception {
        random = new Random(seed);
        this.file = Files.createFile(file);
        this.topic = topic;
        topic.create(PARTITIONS);
        producer = topic.producer(Map.of());
        repeatingThread = new RepeatingThread(50, this::report);
    }

    /** All before this has been sent. */
    long time() {
        return time.get();
    }

    private void report() throws IOException {
        var lines = new StringBuilder();
        for (long beat = time(); beat < time() + ROUND; beat += PERIOD) {
            for (int meter = 0; meter < METERS; meter++) {
                values[meter] = random.nextBoolean() ? values[meter] : random.nextInt(50);
                // Odd meters are a period behind the others.
                long at = beat - meter % 2L * PERIOD;
                String line = "{\"ts\": %d, \"meter\": \"m%d\", \"kwh\": %s, \"seq\": %d}"
                        .formatted(at, meter, random.nextInt(100) == 0 ? "\"none\"" : values[meter], beat / PERIOD);
                if (random.nextInt(40) > 0) {
                    lines.append(line).append('\n');
                    var unused = producer.send(topic.message(meter % PARTITIONS, null, line));
                }
            }
        }
        Files.writeString(file, lines, StandardOpenOption.APPEND);
        time.addAndGet(ROUND);
    }

    @Override
    public void close() throws Exception {
        try (producer) {
            repeatingThread.close();
        }
    }
}
