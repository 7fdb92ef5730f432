package weir.kafka.source;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import weir.api.live.Mailbox;
import weir.kafka.client.KafkaTopicAddress;

/** The reading of a topic over one connection. It numbers partitions by their places in its portion. It keeps the mailbox told of the partitions, their backlogs and their gaps. */
final class TopicConsumer {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A metadata poll older than this no longer shows that a partition is caught up. */
    private static final Duration STALE = Duration.ofSeconds(2);

    private final KafkaTopicAddress address;
    private final KafkaPartitionAssignment partitions;
    private final Consumer<byte[], byte[]> consumer;
    private final TopicMetadataPoller poller;
    private final KafkaMessageForwarder forwarder;
    private final Mailbox mailbox;
    private final boolean mayBeCompacted;
    private final BitSet caughtUp = new BitSet();
    private TopicMetadata metadata;
    private PartitionOffsets offsets;
    private int assigned;

    TopicConsumer(
            KafkaTopicAddress address,
            KafkaPartitionAssignment partitions,
            Consumer<byte[], byte[]> consumer,
            TopicMetadataPoller poller,
            KafkaMessageForwarder forwarder,
            Mailbox mailbox,
            TopicMetadata metadata)
            throws IOException, InterruptedException {
        this.address = address;
        this.partitions = partitions;
        this.consumer = consumer;
        this.poller = poller;
        this.forwarder = forwarder;
        this.mailbox = mailbox;
        this.metadata = metadata;
        mayBeCompacted = forwarder.missesCompactedMessages() && poller.mayBeCompacted();
        offsets = new PartitionOffsets(metadata.topicId());
    }

    void begin(boolean fromLatest) {
        if (fromLatest) {
            metadata.ends().forEach(offsets::addPartition);
        }
        for (int partition = 0; partition < offsets.partitions(); partition++) {
            long start = offsets.next(partition).offset();
            if (start > 0) {
                mailbox.partitions(metadata.partitions());
                mailbox.interrupted(partition, named(partition) + " is read from its latest offset, " + start);
            }
        }
        assign();
    }

    void beginAgain() {
        mailbox.partitions(metadata.partitions());
        for (int partition = 0; partition < metadata.partitions(); partition++) {
            forwarder.reportLoss(
                    named(partition), partitions, named(partition) + " was deleted and made anew", mailbox);
        }
        assign();
    }

    void resume(PartitionOffsets earlier) {
        offsets = earlier;
        assign();
    }

    /** Delivers what comes within a moment. */
    void step() throws IOException, InterruptedException {
        Optional<TopicMetadata> newer = poller.after(metadata);
        if (newer.isPresent()) {
            adopt(newer.get());
        }
        tellBacklogs();
        try {
            deliver(consumer.poll(POLL));
        } catch (OffsetOutOfRangeException gone) {
            skip(gone);
        }
    }

    private void adopt(TopicMetadata newer) throws IOException {
        if (!newer.topicId().equals(offsets.topicId())) {
            throw new IOException(address + " was deleted and made anew");
        }
        metadata = newer;
        if (metadata.partitions() > assigned) {
            assign();
        }
    }

    /** A new partition starts at 0. If that offset is gone, {@link #skip} says so. */
    private void assign() {
        while (offsets.partitions() < metadata.partitions()) {
            offsets.addPartition(0);
        }
        consumer.assign(
                IntStream.range(0, offsets.partitions()).mapToObj(this::named).toList());
        for (; assigned < offsets.partitions(); assigned++) {
            consumer.seek(named(assigned), offsets.next(assigned));
            mailbox.behind(assigned, true);
        }
        mailbox.partitions(assigned);
        mailbox.bookmark(offsets.toBookmark());
    }

    private void tellBacklogs() {
        int surveyed = metadata.isOlderThan(STALE) ? 0 : metadata.partitions();
        for (int partition = 0; partition < assigned; partition++) {
            tell(
                    partition,
                    partition < surveyed
                            && offsets.next(partition).offset()
                                    >= metadata.ends().get(partition));
        }
    }

    private void tell(int partition, boolean isCaughtUp) {
        if (caughtUp.get(partition) != isCaughtUp) {
            caughtUp.set(partition, isCaughtUp);
            mailbox.behind(partition, !isCaughtUp);
        }
    }

    private void deliver(ConsumerRecords<byte[], byte[]> messages) throws InterruptedException {
        if (messages.isEmpty() && messages.nextOffsets().isEmpty()) {
            return;
        }
        messages.partitions().forEach(partition -> tell(partitions.placeOf(partition.partition()), false));
        try {
            for (ConsumerRecord<byte[], byte[]> message : messages) {
                if (!caughtUp.isEmpty() && !mailbox.hasRoom()) {
                    // While this thread waits, any partition may fall behind unseen.
                    IntStream.range(0, assigned).forEach(partition -> tell(partition, false));
                }
                moveTo(
                        partitions.placeOf(message.partition()),
                        new OffsetAndMetadata(message.offset(), message.leaderEpoch(), ""));
                forwarder.deliver(message, partitions, mailbox);
                offsets.moveTo(
                        partitions.placeOf(message.partition()),
                        new OffsetAndMetadata(message.offset() + 1, message.leaderEpoch(), ""));
            }
            messages.nextOffsets()
                    .forEach((partition, next) -> moveTo(partitions.placeOf(partition.partition()), next));
        } finally {
            mailbox.bookmark(offsets.toBookmark());
        }
    }

    /** Offsets without messages are those of transactions' markers and aborted messages, or else compaction has emptied them. */
    private void moveTo(int partition, OffsetAndMetadata position) {
        if (position.offset() > offsets.next(partition).offset()) {
            if (mayBeCompacted) {
                mailbox.interrupted(partition, gap(partition, position.offset()) + " may have been compacted away");
            }
            offsets.moveTo(partition, position);
        }
    }

    /** Goes on from the nearest offset that is still there. */
    private void skip(OffsetOutOfRangeException gone) throws IOException, InterruptedException {
        adopt(poller.now());
        Map<TopicPartition, OffsetAndMetadata> forks =
                gone instanceof LogTruncationException cut ? cut.divergentOffsets() : Map.of();
        consumer.beginningOffsets(gone.partitions()).forEach((named, first) -> {
            int partition = partitions.placeOf(named.partition());
            long wanted = offsets.next(partition).offset();
            OffsetAndMetadata fork = forks.get(named);
            long last = fork == null ? metadata.ends().get(partition) : fork.offset();
            var next = new OffsetAndMetadata(Math.max(first, Math.min(wanted, last)));
            forwarder.reportLoss(
                    named,
                    partitions,
                    next.offset() > wanted
                            ? gap(partition, next.offset()) + " were deleted before they were read"
                            : named + " was cut back from offset " + wanted + " to " + next.offset(),
                    mailbox);
            offsets.moveTo(partition, next);
            consumer.seek(named, next);
        });
        mailbox.bookmark(offsets.toBookmark());
    }

    private String gap(int partition, long end) {
        return "the offsets " + offsets.next(partition).offset() + " to " + (end - 1) + " of " + named(partition);
    }

    private TopicPartition named(int partition) {
        return new TopicPartition(address.topic(), partitions.partitionAt(partition));
    }
}
