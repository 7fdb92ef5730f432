package weir.scripts.recovery;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.syntax.ColumnDefinition;

/** A live stream that can replay: a test appends lines, and its position is their number. */
final class ReplayableTransport implements Transport {
    final List<String> lines = new CopyOnWriteArrayList<>();
    volatile boolean ended;

    /** How long it rests after each line, before its bookmark. */
    volatile long bookmarkMillis;

    /** Whether rows may have been missed before the first, as with a socket. */
    volatile boolean startsInterrupted;

    @Override
    public Description describe() {
        return Description.of("tape", "A test's own.", Parameter.optional("password", Parameter.Kind.TEXT, "any"));
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return endpoint.receiving("x.jsonl", columns, Map.of(), new Receiver() {
            @Override
            public void receive(Mailbox mailbox) throws InterruptedException {
                byte[] bookmark = mailbox.bookmark();
                int next = bookmark == null ? 0 : ByteBuffer.wrap(bookmark).getInt();
                mailbox.connected();
                if (startsInterrupted) {
                    mailbox.interrupted(0, "it has just connected");
                }
                while (!ended || next < lines.size()) {
                    for (int end = Math.min(lines.size(), next + 3); next < end; next++) {
                        mailbox.deliver(
                                lines.get(next).getBytes(StandardCharsets.UTF_8),
                                new Envelope("tape", 0, next, Map.of()));
                        TimeUnit.MILLISECONDS.sleep(bookmarkMillis);
                    }
                    mailbox.bookmark(
                            ByteBuffer.allocate(Integer.BYTES).putInt(next).array());
                    Thread.sleep(next < lines.size() ? 0 : 2);
                }
            }

            @Override
            public Recovery recovery() {
                return Recovery.BOOKMARK;
            }
        });
    }

    void add(int time, String key, int value) {
        lines.add("{\"ts\": %d, \"k\": \"%s\", \"v\": %d}".formatted(time, key, value));
    }
}
