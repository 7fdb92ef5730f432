package weir.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A webhook that keeps the ids of its rows, and takes each Idempotency-Key once, at whichever of its paths. */
final class IdCollectingWebhook implements AutoCloseable {
    /** A body with this in it is answered as too large. */
    static final String TOO_LARGE = "huge";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Set<String> keys = new HashSet<>();
    private final List<Long> ids = new ArrayList<>();
    private String failingPath = "";
    private int failure;

    IdCollectingWebhook() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(take(exchange), -1);
            }
        });
        server.start();
    }

    String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    synchronized void fail(String path, int status) {
        failingPath = path;
        failure = status;
    }

    synchronized void mend() {
        failingPath = "";
    }

    synchronized List<Long> ids() {
        return List.copyOf(ids);
    }

    private synchronized int take(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        if (exchange.getRequestURI().getPath().equals(failingPath)) {
            return failure;
        }
        if (body.contains(TOO_LARGE)) {
            return 413;
        }
        if (keys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"))) {
            for (String line : body.lines().toList()) {
                ids.add(ServerProcess.JSON.readTree(line).get("id").asLong());
            }
        }
        return 204;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
