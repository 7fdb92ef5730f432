package weir.mqtt;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;

/** Publishes a message for each row, and keeps it until the broker has acknowledged it. */
final class MqttSink implements Sink {
    private static final int MOST_IN_FLIGHT = 64;
    private static final int ROWS_AT_ONCE = 1024;
    private static final int TRIES_OF_LARGE_MESSAGE = 3;

    private final Endpoint endpoint;
    private final Schema schema;
    private final MqttBrokerAddress broker;
    private final MqttTopicTemplate topic;
    private final Deque<OutgoingMessage> pending = new ArrayDeque<>();
    private @Nullable MqttConnection connection;

    /** How many rows of the batch at hand have arrived. */
    private int acknowledged;

    /** The size of the largest message that has arrived since the broker was last out of reach. */
    private int largest;

    private record OutgoingMessage(String topic, byte[] payload) {
        int size() {
            return topic.length() + payload.length;
        }
    }

    MqttSink(Endpoint endpoint, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        broker = new MqttBrokerAddress(endpoint);
        topic = new MqttTopicTemplate(endpoint, schema);
        List<Column> none =
                schema.types().stream().map(type -> Column.of(type, List.of())).toList();
        endpoint.encode(MqttTransport.MESSAGE_NAME, schema, Batch.at(0, none, 0));
    }

    @Override
    public void open() throws IOException {
        endpoint.persist(this::connected);
    }

    @Override
    public void write(Batch rows) throws IOException {
        pending.clear();
        acknowledged = 0;
        RefusedRowException unfit = null;
        try {
            for (int row = 0; row < rows.size(); row++) {
                pending.add(new OutgoingMessage(
                        topic.of(rows, row),
                        endpoint.encode(MqttTransport.MESSAGE_NAME, schema, rows.slice(row, row + 1))));
            }
        } catch (RefusedRowException refused) {
            unfit = new RefusedRowException(String.valueOf(refused.getMessage()), pending.size());
        }
        endpoint.persist(this::publish);
        if (unfit != null) {
            throw unfit;
        }
    }

    @Override
    public OptionalInt rowsPerRequest() {
        return OptionalInt.of(ROWS_AT_ONCE);
    }

    @Override
    public boolean prefersLargeBatches() {
        return true;
    }

    @Override
    public byte[] prepare() {
        return new byte[0];
    }

    @Override
    public void commit(byte[] prepared) {}

    @Override
    public void close() throws IOException {
        MqttConnection open = connection;
        connection = null;
        if (open != null) {
            open.close();
        }
    }

    private MqttConnection connected() throws IOException, InterruptedException {
        if (connection == null || connection.isLost()) {
            close();
            String clientId =
                    broker.text(MqttTransport.CLIENT_ID).orElseGet(() -> MqttConnection.clientId(UUID.randomUUID()));
            connection = MqttConnection.open(broker, endpoint.name(), clientId, false);
        }
        return connection;
    }

    private void publish() throws IOException, InterruptedException {
        try {
            while (!pending.isEmpty()) {
                if (pending.element().size() > largest) {
                    publishAlone();
                } else {
                    publishTogether();
                }
            }
        } catch (IOException lost) {
            close();
            largest = 0;
            throw lost;
        }
    }

    /** A broker hangs up on a message that is too large, and gives no reason. It shows by doing so each time, and yet answering. */
    private void publishAlone() throws IOException, InterruptedException {
        OutgoingMessage outgoingMessage = pending.element();
        MqttConnection open = connected();
        for (int tries = 0; tries < TRIES_OF_LARGE_MESSAGE; tries++) {
            try {
                open.await(open.publish(outgoingMessage.topic, outgoingMessage.payload));
                largest = outgoingMessage.size();
                noteAcknowledged();
                return;
            } catch (IOException lost) {
                close();
                open = connected();
            }
        }
        throw new RefusedRowException(
                endpoint.name() + ": " + broker + " hangs up on a message of " + outgoingMessage.payload.length
                        + " bytes; check its limit on the size of packets, and the right to publish to that topic",
                acknowledged);
    }

    /** Publishes the first messages, up to one that is larger than any before. */
    private void publishTogether() throws IOException, InterruptedException {
        MqttConnection open = connected();
        var inFlight = new ArrayDeque<Future<?>>();
        Iterator<OutgoingMessage> unsent = pending.stream()
                .takeWhile(outgoingMessage -> outgoingMessage.size() <= largest)
                .toList()
                .iterator();
        while (unsent.hasNext() || !inFlight.isEmpty()) {
            while (unsent.hasNext() && inFlight.size() < MOST_IN_FLIGHT) {
                OutgoingMessage outgoingMessage = unsent.next();
                inFlight.add(open.publish(outgoingMessage.topic, outgoingMessage.payload));
            }
            open.await(inFlight.remove());
            noteAcknowledged();
        }
    }

    private void noteAcknowledged() {
        pending.remove();
        acknowledged++;
    }
}
