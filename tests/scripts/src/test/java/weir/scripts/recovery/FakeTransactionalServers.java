package weir.scripts.recovery;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;

/** Servers with transactions, each at an address, which a test can take down or have refuse rows. */
final class FakeTransactionalServers implements Transport {
    private static final Parameter AT = Parameter.required("at", Parameter.Kind.TEXT, "the address");

    final Set<String> down = ConcurrentHashMap.newKeySet();
    final Set<String> forbidden = ConcurrentHashMap.newKeySet();
    volatile Predicate<String> refuses = row -> row.contains("bad");
    volatile Runnable afterCommit = () -> {};
    private final Map<String, List<String>> tables = new ConcurrentHashMap<>();
    private final Map<String, Integer> commits = new ConcurrentHashMap<>();

    List<String> rowsAt(String address) {
        return tables.computeIfAbsent(address, first -> new CopyOnWriteArrayList<>());
    }

    @Override
    public Description describe() {
        return Description.of("ledger", "A test's own.", AT);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        return new TransactionalSink(endpoint, endpoint.options().text(AT));
    }

    private final class TransactionalSink implements Sink {
        private final Endpoint endpoint;
        private final String address;
        private final List<String> pending = new ArrayList<>();
        private String id = UUID.randomUUID().toString();

        TransactionalSink(Endpoint endpoint, String address) {
            this.endpoint = endpoint;
            this.address = address;
        }

        @Override
        public void open() throws IOException {
            endpoint.persist(() -> {
                if (down.contains(address)) {
                    throw new IOException(address + " is down");
                }
            });
        }

        @Override
        public int recover(byte[] prepared) throws IOException {
            open();
            String[] mark = new String(prepared, StandardCharsets.UTF_8).split(" ", -1);
            id = mark[0];
            return commits.getOrDefault(id, 0) - Integer.parseInt(mark[1]);
        }

        @Override
        public void write(Batch rows) throws IOException {
            open();
            if (forbidden.contains(address)) {
                throw new RunException("no right to write to " + address);
            }
            List<String> texts = IntStream.range(0, rows.size())
                    .mapToObj(row -> rows.row(row).toString())
                    .toList();
            if (texts.stream().anyMatch(refuses)) {
                throw new RefusedRowException("that will not do");
            }
            pending.addAll(texts);
        }

        @Override
        public byte[] prepare() {
            return (id + " " + (commits.getOrDefault(id, 0) + (pending.isEmpty() ? 0 : 1)))
                    .getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public void commit(byte[] prepared) {
            if (!pending.isEmpty()) {
                commits.merge(id, 1, Integer::sum);
                rowsAt(address).addAll(pending);
                pending.clear();
                afterCommit.run();
            }
        }

        @Override
        public void close() {}
    }
}
