package weir.scripts.live;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;

/** A transport that a test speaks through, as a source and as a sink with a key. */
final class FakeTransport implements Transport {
    final List<String> written = new CopyOnWriteArrayList<>();

    private final int partitions;
    private volatile Mailbox mailbox;
    volatile boolean down;

    /** @param partitions 0 for none */
    FakeTransport(int partitions) {
        this.partitions = partitions;
    }

    Mailbox mailbox() {
        return mailbox;
    }

    void send(int partition, String lines) throws InterruptedException {
        mailbox.deliver(
                lines.getBytes(StandardCharsets.UTF_8),
                new Envelope("wire", partition, 1, Map.of("partition", (long) partition)));
    }

    @Override
    public Description describe() {
        return Description.of("wire", "A test's own.", Sink.KEY);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return endpoint.receiving("x.csv", columns, Map.of("partition", Type.BIGINT), new Receiver() {
            @Override
            public void receive(Mailbox given) throws InterruptedException {
                mailbox = given;
                given.partitions(Math.max(1, partitions));
                given.connected();
                new CountDownLatch(1).await();
            }

            @Override
            public boolean isPartitioned() {
                return partitions > 0;
            }
        });
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        return new Sink() {
            private final List<String> pending = new ArrayList<>();

            @Override
            public void open() {}

            @Override
            public void write(Batch rows) throws IOException {
                endpoint.persist(() -> {
                    if (down) {
                        throw new IOException("the wire is down");
                    }
                });
                IntStream.range(0, rows.size())
                        .forEach(row -> pending.add((rows.isRetraction(row) ? "-" : "+") + rows.row(row)));
            }

            @Override
            public byte[] prepare() {
                return new byte[0];
            }

            @Override
            public void commit(byte[] prepared) {
                written.addAll(pending);
                pending.clear();
            }

            @Override
            public void close() {}
        };
    }
}
