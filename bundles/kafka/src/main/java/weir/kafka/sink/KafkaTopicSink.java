package weir.kafka.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.kafka.client.ContextClassLoaderScope;
import weir.kafka.client.KafkaClientFactory;
import weir.kafka.client.KafkaTopicAddress;

/**
 * A message for each row, and a transaction for each commit. Messages are held until then, since an aborted transaction must be sent
 * again. A finite query, which may not commit for long, sends them only then, since an open transaction holds up readers.
 */
public final class KafkaTopicSink implements Sink {
    private static final int VERSION = 1;

    private final Endpoint endpoint;
    private final String fileName;
    private final Schema schema;
    private final String topic;
    private final @Nullable KafkaMessageKeyEncoder keys;
    private final TransactionalProducer transactions;
    private final List<ProducerRecord<byte[], byte[]>> held = new ArrayList<>();

    /** How many of the held messages have been prepared. */
    private int prepared;

    private boolean retrying;

    /** With compression, a message's size tells nothing of another's. */
    private final boolean compresses;

    private int largestTaken = -1;

    /** A refusal aborts the transaction, so until the next commit a message of this size is tried only by itself. */
    private int suspectSize = Integer.MAX_VALUE;

    /** @param fileName implies the default format */
    public KafkaTopicSink(Endpoint endpoint, String fileName, Schema schema, KafkaClientFactory clients) {
        this.endpoint = endpoint;
        this.fileName = fileName;
        this.schema = schema;
        topic = clients.address().topic();
        List<String> key = endpoint.options().list(KEY);
        keys = key.isEmpty() || schema.size() == 0
                ? null
                : new KafkaMessageKeyEncoder(
                        key.stream().mapToInt(this::indexOf).toArray());
        compresses = !clients.property("compression.type", "none").equals("none");
        transactions = new TransactionalProducer(clients, endpoint.isDurable());
        List<Column> none =
                schema.types().stream().map(type -> Column.of(type, List.of())).toList();
        var unused = endpoint.encode(fileName, schema, new Batch(none, new long[0]));
    }

    @Override
    public void open() throws IOException {
        try (var unused = new ContextClassLoaderScope()) {
            endpoint.persist(transactions::connect);
        }
    }

    @Override
    public int recover(byte[] token) throws IOException {
        var in = new StateReader(token, VERSION);
        if (in.readInt() != VERSION) {
            throw new RunException(
                    endpoint.name() + " was last written by a later version of the kafka transport; install that");
        }
        String id = in.readString();
        long known = in.readLong();
        try (var unused = new ContextClassLoaderScope()) {
            endpoint.persist(() -> {
                if (!transactions.takeOver(id, known)) {
                    endpoint.warnings()
                            .tell("the brokers no longer know how far " + endpoint.name()
                                    + " had got, so its last rows may come once more");
                }
            });
        }
        return Math.toIntExact(transactions.commits() - known);
    }

    @Override
    public int takeOver(byte[] token) throws IOException {
        var in = new StateReader(token, VERSION);
        if (in.readInt() == VERSION && transactions.mayUse(in.readString())) {
            return recover(token);
        }
        open();
        return 0;
    }

    @Override
    public void write(Batch rows) throws IOException {
        int before = held.size();
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = keys == null ? null : keys.of(rows, row);
            byte[] value = key != null && rows.isRetraction(row)
                    ? null
                    : endpoint.encode(fileName, schema, rows.slice(row, row + 1));
            held.add(new ProducerRecord<>(topic, key, value));
        }
        if (endpoint.isLiveSink()) {
            try (var unused = new ContextClassLoaderScope()) {
                stage(before);
            } catch (RefusedRowException refused) {
                held.subList(before, held.size()).clear();
                throw refused;
            }
        }
    }

    /** Sends the messages from an index on at once, unless it is known that the brokers take them. */
    private void stage(int from) throws IOException {
        int largest = held.subList(from, held.size()).stream()
                .mapToInt(KafkaTopicSink::sizeOf)
                .max()
                .orElse(0);
        if (largest <= largestTaken) {
            return;
        }
        if (largest >= suspectSize && held.size() - from > 1) {
            throw new RefusedRowException(endpoint.name() + ": a row may be too large");
        }
        endpoint.persist(() -> {
            try {
                transactions.stage(held.subList(0, from));
            } catch (RefusedRowException ofEarlierRows) {
                throw new RunException(String.valueOf(ofEarlierRows.getMessage()));
            }
            try {
                transactions.stage(held);
            } catch (RefusedRowException refused) {
                suspectSize = Math.min(suspectSize, largest);
                throw refused;
            }
        });
        largestTaken = compresses ? -1 : largest;
    }

    private static int sizeOf(ProducerRecord<byte[], byte[]> message) {
        return (message.key() == null ? 0 : message.key().length)
                + (message.value() == null ? 0 : message.value().length);
    }

    /** It gives the id of its transactions, and how many there will have been. */
    @Override
    public byte[] prepare() {
        prepared = held.size();
        var out = new StateWriter();
        out.writeInt(VERSION);
        out.writeString(transactions.id());
        out.writeLong(transactions.commits() + (prepared > 0 ? 1 : 0));
        return out.toBytes();
    }

    @Override
    public void commit(byte[] token) throws IOException {
        suspectSize = Integer.MAX_VALUE;
        if (prepared == 0) {
            return;
        }
        List<ProducerRecord<byte[], byte[]>> messages = held.subList(0, prepared);
        try (var unused = new ContextClassLoaderScope()) {
            endpoint.persist(() -> attempt(messages));
        }
        messages.clear();
        prepared = 0;
    }

    @Override
    public void close() {
        try (var unused = new ContextClassLoaderScope()) {
            transactions.close();
        }
    }

    @Override
    public boolean isDivisible() {
        return true;
    }

    /** What a stopped query has written stands, so a stop cuts short only a commit that has failed before. */
    private void attempt(List<ProducerRecord<byte[], byte[]>> messages) throws IOException, InterruptedException {
        boolean failedBefore = retrying;
        retrying = true;
        try {
            transactions.commit(messages);
        } catch (InterruptedException stopped) {
            if (failedBefore) {
                throw stopped;
            }
            try {
                transactions.commit(messages);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
        retrying = false;
    }

    private int indexOf(String column) {
        return schema.indexOf(schema.find(column)
                .orElseThrow(() -> ScriptException.unknown(
                        KafkaTopicAddress.unquoted(endpoint.options().placeOf(KEY)), "column", column, schema.names()))
                .name());
    }
}
