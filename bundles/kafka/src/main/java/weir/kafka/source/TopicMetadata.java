package weir.kafka.source;

import java.time.Duration;
import java.util.List;

/**
 * What the brokers said of a topic.
 *
 * @param ends for each partition, the offset after its last message. That counts those of open transactions, which are still to come
 * @param askedNanos when they were asked, by {@link System#nanoTime}
 */
record TopicMetadata(String topicId, List<Long> ends, long askedNanos) {
    int partitions() {
        return ends.size();
    }

    boolean isOlderThan(Duration age) {
        return System.nanoTime() - askedNanos > age.toNanos();
    }
}
