package weir.mqtt;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.Sink;

/** Publishes a message for each row, and keeps it until the broker has acknowledged it. */
final class MqttSink implements Sink {
    private static final int MOST_IN_FLIGHT = 64;
    private static final int MOST_PENDING = 4096;

    private final Endpoint endpoint;
    private final Schema schema;
    private final Broker broker;
    private final TopicTemplate topic;
    private final Deque<Letter> pending = new ArrayDeque<>();
    private @Nullable Link link;

    private record Letter(String topic, byte[] payload) {}

    MqttSink(Endpoint endpoint, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        broker = new Broker(endpoint);
        topic = new TopicTemplate(endpoint, schema);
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
        for (int row = 0; row < rows.size(); row++) {
            pending.add(new Letter(
                    topic.of(rows, row),
                    endpoint.encode(MqttTransport.MESSAGE_NAME, schema, rows.slice(row, row + 1))));
        }
        if (pending.size() >= MOST_PENDING) {
            endpoint.persist(this::publish);
        }
    }

    @Override
    public byte[] prepare() {
        return new byte[0];
    }

    @Override
    public void commit(byte[] prepared) throws IOException {
        if (!pending.isEmpty()) {
            endpoint.persist(this::publish);
        }
    }

    @Override
    public void close() throws IOException {
        Link open = link;
        link = null;
        if (open != null) {
            open.close();
        }
    }

    private Link connected() throws IOException, InterruptedException {
        if (link == null || link.isLost()) {
            close();
            String clientId = broker.text(MqttTransport.CLIENT_ID).orElseGet(() -> Link.clientId(UUID.randomUUID()));
            link = Link.open(broker, endpoint.name(), clientId, false);
        }
        return link;
    }

    private void publish() throws IOException, InterruptedException {
        Link open = connected();
        var inFlight = new ArrayDeque<Future<?>>();
        Iterator<Letter> unsent = List.copyOf(pending).iterator();
        try {
            while (!pending.isEmpty()) {
                while (unsent.hasNext() && inFlight.size() < MOST_IN_FLIGHT) {
                    Letter letter = unsent.next();
                    inFlight.add(open.publish(letter.topic, letter.payload));
                }
                open.await(inFlight.remove());
                pending.remove();
            }
        } catch (IOException lost) {
            close();
            throw lost;
        }
    }
}
