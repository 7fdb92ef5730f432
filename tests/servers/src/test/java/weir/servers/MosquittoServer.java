package weir.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import weir.kit.Tail;

/** A broker on a free port of loopback, which keeps its sessions in a folder when it is stopped. */
final class MosquittoServer implements AutoCloseable {
    private final Path program = InstalledServerExecutables.find("mosquitto", List.of(Path.of("/usr/sbin")));
    private final Path folder;
    private final int port;
    private Process process;

    MosquittoServer(Path folder) throws IOException {
        this.folder = folder;
        port = InstalledServerExecutables.freePort();
    }

    int port() {
        return port;
    }

    /** The options that lead to it. */
    String options() {
        return "transport = 'mqtt', url = 'tcp://127.0.0.1:" + port + "'";
    }

    /** Starts it with some more lines of configuration, which win over the usual ones. */
    void start(String... more) throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("mosquitto.conf"),
                String.join(
                        "\n",
                        "user " + System.getProperty("user.name"),
                        "log_type error",
                        "log_type subscribe",
                        "persistence true",
                        "persistence_location " + folder + "/",
                        "max_queued_messages 100000",
                        "set_tcp_nodelay true",
                        "allow_anonymous true",
                        "listener " + port + " 127.0.0.1",
                        String.join("\n", more),
                        ""));
        process = new ProcessBuilder(program.toString(), "-c", "mosquitto.conf")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("mosquitto.log").toFile())
                .start();
        Tail.await("Mosquitto listens", () -> !process.isAlive() || listens());
        if (!process.isAlive()) {
            throw new IOException("Mosquitto did not start: " + log());
        }
    }

    /** Waits until some client has subscribed since the start. */
    void awaitSubscription() throws InterruptedException {
        Tail.await("a client has subscribed", () -> log().contains(" 1 "));
    }

    void stop() {
        if (process != null) {
            process.destroy();
            process.onExit().join();
        }
    }

    void forgetSessions() throws IOException {
        Files.delete(folder.resolve("mosquitto.db"));
    }

    @Override
    public void close() {
        stop();
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("mosquitto.log"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private boolean listens() {
        try (var probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
