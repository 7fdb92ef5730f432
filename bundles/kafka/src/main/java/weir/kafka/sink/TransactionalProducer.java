package weir.kafka.sink;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.kafka.client.KafkaClientFactory;

/**
 * Commits messages exactly once, however often it has to try.
 *
 * <p>A transaction that fails before its commit is asked for can never be committed: the next producer has the same id, which aborts
 * it. One that fails later is in doubt, and nothing is sent again until its coordinator has told how it ended. The commit is asked for
 * only once the messages are acknowledged, so the coordinator then speaks of this transaction and not of the one before.
 */
final class TransactionalProducer {
    private static final Duration TIME_TO_ABORT = Duration.ofSeconds(1);

    private final KafkaClientFactory clients;
    private String id;
    private final Duration linger;
    private @Nullable Producer<byte[], byte[]> producer;
    private boolean inDoubt;

    /** How many messages the open transaction has. */
    private int staged;

    /** Whether each transaction records its number, as the offset of a group that bears the same id. */
    private final boolean counted;

    private long commits;

    TransactionalProducer(KafkaClientFactory clients, boolean counted) {
        this.counted = counted;
        this.clients = clients;
        // Two queries may write through one sink, and with one id each would fence off the other.
        id = clients.property("transactional.id", "weir") + "-" + UUID.randomUUID();
        linger = Duration.ofMillis(Long.parseLong(clients.property("linger.ms", "0")));
    }

    String id() {
        return id;
    }

    /** Whether an id starts as its own must. */
    boolean mayUse(String other) {
        return other.startsWith(clients.property("transactional.id", "weir") + "-");
    }

    long commits() {
        return commits;
    }

    /**
     * Goes on in the place of a writer that has crashed. Connecting under its id fences it off, and settles its last transaction.
     *
     * @param known how many commits it is known to have made
     * @return false if the brokers have forgotten how many it made
     */
    boolean takeOver(String earlierId, long known) throws IOException, InterruptedException {
        id = earlierId;
        var unused = connect();
        if (!counted) {
            commits = known;
            return true;
        }
        Admin admin = clients.admin();
        try {
            // The sink may have had another topic before.
            OptionalLong recorded = admin
                    .listConsumerGroupOffsets(
                            Map.of(id, new ListConsumerGroupOffsetsSpec()),
                            new ListConsumerGroupOffsetsOptions().requireStable(true))
                    .partitionsToOffsetAndMetadata(id)
                    .get()
                    .values()
                    .stream()
                    .filter(Objects::nonNull)
                    .mapToLong(OffsetAndMetadata::offset)
                    .max();
            commits = Math.max(known, recorded.orElse(known));
            return recorded.isPresent() || known == 0;
        } catch (ExecutionException failure) {
            throw clients.failures().explain(failure);
        } finally {
            KafkaClientFactory.release(() -> admin.close(Duration.ZERO));
        }
    }

    private TopicPartition counter() {
        return new TopicPartition(clients.address().topic(), 0);
    }

    Producer<byte[], byte[]> connect() throws IOException, InterruptedException {
        if (producer != null) {
            return producer;
        }
        Producer<byte[], byte[]> made = clients.producer(id);
        producer = made;
        try {
            made.partitionsFor(clients.address().topic());
            made.initTransactions();
            return made;
        } catch (KafkaException failure) {
            discard(Duration.ZERO);
            throw clients.failures().explain(failure);
        }
    }

    /** After a failure, it must be called again with the same messages. */
    void commit(List<ProducerRecord<byte[], byte[]>> messages) throws IOException, InterruptedException {
        if (!inDoubt) {
            send(messages, true);
        } else {
            switch (stateAtCoordinator()) {
                case PREPARE_COMMIT, COMPLETE_COMMIT -> {
                    settle();
                    commits++;
                    return;
                }
                case PREPARE_ABORT, COMPLETE_ABORT, PREPARE_EPOCH_FENCE -> {
                    settle();
                    send(messages, true);
                }
                case ONGOING -> {}
                case EMPTY, UNKNOWN -> throw forgotten();
            }
        }
        inDoubt = true;
        try {
            connect().commitTransaction();
        } catch (KafkaException | IllegalStateException failure) {
            throw clients.failures().explain(failure);
        }
        inDoubt = false;
        commits++;
    }

    /** Aborts an open transaction if the brokers answer in time, since it holds up the topic's readers. */
    void close() {
        discard(TIME_TO_ABORT);
    }

    /** Puts messages into the open transaction, but for the first ones, if it has those already. A failure aborts it. */
    void stage(List<ProducerRecord<byte[], byte[]>> messages) throws IOException, InterruptedException {
        if (staged < messages.size()) {
            send(messages, false);
        }
    }

    /** @param last whether the commit is to follow */
    private void send(List<ProducerRecord<byte[], byte[]>> messages, boolean last)
            throws IOException, InterruptedException {
        Producer<byte[], byte[]> sender = connect();
        var receipts = new ArrayDeque<Future<RecordMetadata>>();
        boolean acknowledged = false;
        try {
            if (staged == 0) {
                sender.beginTransaction();
            }
            for (ProducerRecord<byte[], byte[]> message : messages.subList(staged, messages.size())) {
                Future<RecordMetadata> receipt = sender.send(message);
                if (receipt.isDone()) {
                    clients.await(receipt, linger);
                } else {
                    receipts.add(receipt);
                }
            }
            while (!receipts.isEmpty()) {
                clients.await(receipts.remove(), linger);
            }
            staged = last ? 0 : messages.size();
            if (counted && last) {
                sender.sendOffsetsToTransaction(Map.of(counter(), new OffsetAndMetadata(commits + 1)), group());
            }
            acknowledged = true;
        } catch (KafkaException | IllegalStateException failure) {
            throw clients.failures().explain(failure);
        } finally {
            if (!acknowledged) {
                close();
            }
        }
    }

    @SuppressWarnings("removal") // The other way to one is a consumer, which this group never has.
    private ConsumerGroupMetadata group() {
        return new ConsumerGroupMetadata(id);
    }

    private TransactionState stateAtCoordinator() throws IOException, InterruptedException {
        Admin admin = clients.admin();
        try {
            return admin.describeTransactions(List.of(id)).description(id).get().state();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof TransactionalIdNotFoundException) {
                throw forgotten();
            }
            throw clients.failures().explain(failure);
        } finally {
            KafkaClientFactory.release(() -> admin.close(Duration.ZERO));
        }
    }

    private RunException forgotten() {
        return clients.failures()
                .fatal("the brokers no longer know whether the last rows for " + clients.address()
                        + " were committed; look at the end of the topic, and start the query anew");
    }

    /** The producer may still be waiting for its answer, so it is of no further use. */
    private void settle() {
        inDoubt = false;
        discard(Duration.ZERO);
    }

    private void discard(Duration patience) {
        Producer<byte[], byte[]> old = producer;
        producer = null;
        staged = 0;
        if (old != null) {
            KafkaClientFactory.release(() -> old.close(patience));
        }
    }
}
