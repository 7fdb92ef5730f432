package weir.kafka.sink;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.kafka.client.Clients;

/**
 * Commits messages exactly once, however often it has to try.
 *
 * <p>A transaction that fails before its commit is asked for can never be committed: the next producer has the same id, which aborts
 * it. One that fails later is in doubt, and nothing is sent again until its coordinator has told how it ended. The commit is asked for
 * only once the messages are acknowledged, so the coordinator then speaks of this transaction and not of the one before.
 */
final class Transactions {
    private static final Duration TIME_TO_ABORT = Duration.ofSeconds(1);

    private final Clients clients;
    private final String id;
    private final Duration linger;
    private @Nullable Producer<byte[], byte[]> producer;
    private boolean inDoubt;

    Transactions(Clients clients) {
        this.clients = clients;
        // Two queries may write through one sink, and with one id each would fence off the other.
        id = clients.property("transactional.id", "weir") + "-" + UUID.randomUUID();
        linger = Duration.ofMillis(Long.parseLong(clients.property("linger.ms", "0")));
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
            send(messages);
        } else {
            switch (stateAtCoordinator()) {
                case PREPARE_COMMIT, COMPLETE_COMMIT -> {
                    settle();
                    return;
                }
                case PREPARE_ABORT, COMPLETE_ABORT, PREPARE_EPOCH_FENCE -> {
                    settle();
                    send(messages);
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
    }

    /** Aborts an open transaction if the brokers answer in time, since it holds up the topic's readers. */
    void close() {
        discard(TIME_TO_ABORT);
    }

    private void send(List<ProducerRecord<byte[], byte[]>> messages) throws IOException, InterruptedException {
        Producer<byte[], byte[]> sender = connect();
        var receipts = new ArrayDeque<Future<RecordMetadata>>();
        boolean acknowledged = false;
        try {
            sender.beginTransaction();
            for (ProducerRecord<byte[], byte[]> message : messages) {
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
            acknowledged = true;
        } catch (KafkaException | IllegalStateException failure) {
            throw clients.failures().explain(failure);
        } finally {
            if (!acknowledged) {
                close();
            }
        }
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
            Clients.release(() -> admin.close(Duration.ZERO));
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
        if (old != null) {
            Clients.release(() -> old.close(patience));
        }
    }
}
