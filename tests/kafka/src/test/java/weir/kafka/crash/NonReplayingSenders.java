package weir.kafka.crash;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Two devices that keep no past for Weir to read again. One writes to a socket and never looks back; one posts until it is answered. */
final class NonReplayingSenders implements AutoCloseable {
    static final int TICKS_PER_ROUND = 6;

    final int tcpPort = freePort();
    final int httpPort = freePort();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicLong time = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();
    private final RepeatingThread writer = new RepeatingThread(5, this::write);
    private final RepeatingThread poster = new RepeatingThread(20, this::post);
    private Socket socket;

    NonReplayingSenders() throws IOException {}

    long time() {
        return time.get();
    }

    /** The numbers below this have been acknowledged. */
    long acknowledged() {
        return acknowledged.get();
    }

    private void write() throws IOException {
        byte[] line = row(time.getAndAdd(FaultyMeterGenerator.ROUND / TICKS_PER_ROUND))
                .getBytes(StandardCharsets.UTF_8);
        try {
            if (socket == null) {
                socket = new Socket(InetAddress.getLoopbackAddress(), tcpPort);
            }
            socket.getOutputStream().write(line);
        } catch (IOException down) {
            hangUp();
        }
    }

    private void post() throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort))
                .POST(HttpRequest.BodyPublishers.ofString(row(acknowledged.get())))
                .build();
        try {
            if (client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 204) {
                acknowledged.incrementAndGet();
            }
        } catch (IOException down) {
            // The same number is posted again.
        }
    }

    private void hangUp() throws IOException {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private static String row(long time) {
        return "{\"ts\": " + time + "}\n";
    }

    /** It is below the ports that connections are given, or a sender might take it while the server is down. */
    private static int freePort() throws IOException {
        while (true) {
            try (var free = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(20_000, 30_000), 1, InetAddress.getLoopbackAddress())) {
                return free.getLocalPort();
            } catch (BindException taken) {
                // Another is tried.
            }
        }
    }

    @Override
    public void close() throws Exception {
        try (poster) {
            writer.close();
        }
        hangUp();
    }
}
