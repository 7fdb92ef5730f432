package weir.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.mqtt.MqttTransport;

/** What an MQTT source gives the engine: the first column of each row, and the reason of each interruption in brackets. */
final class RecordedMqttSource implements AutoCloseable {
    private final Deque<String> entries = new ArrayDeque<>();
    private final Source source;
    private Source made;

    /** @param options of a stream with the one column n */
    RecordedMqttSource(Path folder, String options) throws IOException, InterruptedException {
        var real = new MqttTransport();
        Transport keeping = new Transport() {
            @Override
            public Description describe() {
                return real.describe();
            }

            @Override
            public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
                made = real.source(Workbench.connectable(endpoint), columns);
                return real.source(endpoint, columns);
            }
        };
        Workbench.ofClassPath()
                .with(keeping)
                .explain(
                        new Script(
                                "test.cql",
                                "CREATE STREAM s (n BIGINT) WITH (" + options + "); SELECT * FROM s;",
                                folder),
                        Map.of());
        source = made;
        source.open(null);
        awaitConnection(true);
    }

    void awaitConnection(boolean stands) throws InterruptedException {
        Tail.await("the connection " + (stands ? "stands" : "is lost"), () -> {
            read();
            return source.trouble().isEmpty() == stands;
        });
    }

    /** The entries up to a row, with repeats folded. */
    List<String> until(long last) throws InterruptedException {
        String wanted = String.valueOf(last);
        Tail.await("the row " + last + " came", () -> {
            int known;
            do {
                known = entries.size();
                read();
            } while (entries.size() > known && !entries.contains(wanted));
            return entries.contains(wanted);
        });
        var taken = new ArrayList<String>();
        while (!taken.contains(wanted)) {
            String entry = entries.remove();
            if (taken.isEmpty() || !taken.get(taken.size() - 1).equals(entry)) {
                taken.add(entry);
            }
        }
        return taken;
    }

    /** Stops it, and gives all that it had taken in. */
    List<String> hangUp() throws IOException {
        source.hangUp();
        int known = -1;
        while (known < entries.size()) {
            known = entries.size();
            read();
        }
        return List.copyOf(entries);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void read() {
        try {
            Records records = source.read(1024);
            records.interruption().ifPresent(reason -> entries.add("[" + reason + "]"));
            for (int row = 0; row < records.size(); row++) {
                entries.add(String.valueOf(records.columns().get(0).value(row)));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
