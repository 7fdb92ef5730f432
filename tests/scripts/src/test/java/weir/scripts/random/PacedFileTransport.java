package weir.scripts.random;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weir.api.io.Endpoint;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.syntax.ColumnDefinition;

/** Gives CSV files as live streams, each up to a share of its lines that the test raises. They end at the whole. */
final class PacedFileTransport implements Transport {
    static final int WHOLE = 100;

    private static final Parameter FILE = Parameter.required("file", Parameter.Kind.TEXT, "its name");

    private final Path folder;
    private final Map<String, Integer> given = new ConcurrentHashMap<>();
    private int percent;

    PacedFileTransport(Path folder) {
        this.folder = folder;
    }

    synchronized void allow(int share) {
        percent = share;
        notifyAll();
    }

    private synchronized int awaitMoreThan(int share) throws InterruptedException {
        while (percent <= share) {
            wait();
        }
        return percent;
    }

    @Override
    public Description describe() {
        return Description.of("paced", "A test's own.", FILE);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        String name = endpoint.options().text(FILE);
        return endpoint.receiving(name, columns, Map.of(), new Receiver() {
            @Override
            public void receive(Mailbox mailbox) throws IOException, InterruptedException {
                List<String> lines = Files.readAllLines(folder.resolve(name));
                byte[] bookmark = mailbox.bookmark();
                int next = bookmark == null
                        ? given.getOrDefault(name, 1)
                        : ByteBuffer.wrap(bookmark).getInt();
                mailbox.connected();
                if (bookmark == null && next > 1) {
                    mailbox.interrupted(0, "it was opened anew");
                }
                for (int share = 0; share < WHOLE; ) {
                    share = awaitMoreThan(share);
                    for (; next < lines.size() * share / WHOLE; next++) {
                        given.put(name, next + 1);
                        String message = lines.get(0) + "\n" + lines.get(next) + "\n";
                        mailbox.deliver(
                                message.getBytes(StandardCharsets.UTF_8), new Envelope(name, 0, next, Map.of()));
                    }
                    mailbox.bookmark(
                            ByteBuffer.allocate(Integer.BYTES).putInt(next).array());
                }
            }

            @Override
            public Recovery recovery() {
                return Recovery.BOOKMARK;
            }
        });
    }
}
