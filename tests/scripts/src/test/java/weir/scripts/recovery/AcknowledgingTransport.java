package weir.scripts.recovery;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.kit.Tail;

/** A live stream whose sender gets an answer, as over HTTP: a row is acknowledged once {@link #send} has returned. */
final class AcknowledgingTransport implements Transport {
    private volatile Mailbox mailbox;

    @Override
    public Description describe() {
        return Description.of("receipts", "A test's own.");
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return endpoint.receiving("x.jsonl", columns, Map.of(), new Receiver() {
            @Override
            public void receive(Mailbox given) throws InterruptedException {
                mailbox = given;
                given.connected();
                try {
                    new CountDownLatch(1).await();
                } finally {
                    mailbox = given.equals(mailbox) ? null : mailbox;
                }
            }

            @Override
            public Recovery recovery() {
                return Recovery.ACKNOWLEDGEMENT;
            }
        });
    }

    /** Sends one message, with a row for each time. */
    void send(Object... times) throws IOException, InterruptedException {
        Tail.await("the stream was connected", () -> mailbox != null);
        String rows = Stream.of(times).map(time -> "{\"ts\": " + time + "}\n").collect(Collectors.joining());
        mailbox.deliverOrRefuse(rows.getBytes(StandardCharsets.UTF_8), new Envelope("a test", 0, 1, Map.of()));
    }
}
