package weir.connectors;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Tail;
import weir.kit.Workbench;

/** A script that runs while a test goes on. */
final class RunningScript implements AutoCloseable {
    static final Workbench BENCH = Workbench.ofClassPath();
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    final List<String> warnings = new CopyOnWriteArrayList<>();
    final Tail tail;

    final Workbench bench = Workbench.ofClassPath();

    final Session session = bench.engine().open(Map.of(), warnings::add);

    RunningScript(Path folder, String script) {
        tail = Tail.start(session.prepare(new Script("test.cql", script, folder)));
    }

    static Outcome run(Path folder, String script) {
        return BENCH.run(new Script("test.cql", script, folder), Map.of());
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Waits for the port, since a job opens its sources after it has started. */
    static Socket connect(int port) throws InterruptedException {
        var connected = new AtomicReference<Socket>();
        Tail.await("the port was open", () -> {
            try {
                connected.set(new Socket(LOOPBACK, port));
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
        return connected.get();
    }

    static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    }

    static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    @Override
    public void close() {
        session.close();
    }
}
