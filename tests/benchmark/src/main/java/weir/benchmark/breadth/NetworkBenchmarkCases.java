package weir.benchmark.breadth;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** The routes through sockets on the loopback address, whose other end is this process. */
final class NetworkBenchmarkCases {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int BODY_BYTES = 500_000;

    private NetworkBenchmarkCases() {}

    static long readTcp(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        int port = freePort();
        Path file = run.files.file(BenchmarkReadingFiles.LIVE_CSV);
        Process weir = listening(run, "tcp", port);
        return whileSending(run, weir, () -> {
            try (Socket socket = connect(port, weir)) {
                return Files.copy(file, socket.getOutputStream());
            }
        });
    }

    static long readHttp(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        int port = freePort();
        Path file = run.files.file(BenchmarkReadingFiles.LIVE_CSV);
        Process weir = listening(run, "http", port);
        return whileSending(run, weir, () -> {
            connect(port, weir).close();
            return postInPieces(file, port);
        });
    }

    private static Process listening(FeatureBenchmarkCaseRun run, String transport, int port) throws IOException {
        String options = "transport = '%s', port = %d, format = 'csv'".formatted(transport, port);
        return run.start(run.weir("run", "-e", run.script(options)));
    }

    private static long whileSending(FeatureBenchmarkCaseRun run, Process weir, Callable<Long> sender)
            throws IOException, InterruptedException {
        FutureTask<Long> sending = inBackground(sender);
        long rows = run.awaitRows(weir);
        resultOf(sending);
        return rows;
    }

    /** Each body has the header and whole lines. */
    private static long postInPieces(Path file, int port) throws IOException, InterruptedException {
        var body = new byte[BODY_BYTES];
        long bodies = 0;
        try (InputStream in = Files.newInputStream(file)) {
            int header = 0;
            do {
                body[header] = (byte) in.read();
            } while (body[header++] != '\n');
            for (int filled = header, read; (read = in.readNBytes(body, filled, body.length - filled)) > 0; bodies++) {
                filled += read;
                int end = filled;
                while (body[end - 1] != '\n') {
                    end--;
                }
                int status;
                while ((status = post(request(port, "/", ""), Arrays.copyOf(body, end))) == 429) {
                    Thread.sleep(10);
                }
                if (status != 204) {
                    throw new IOException("a POST was answered with " + status);
                }
                System.arraycopy(body, end, body, header, filled - end);
                filled -= end - header;
            }
        }
        return bodies;
    }

    /** The clock includes the server's start. Rows that the API says it has skipped count as given. */
    static long httpApi(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        int port = freePort();
        String script = run.script().replace(run.statements, "CREATE QUERY line AS " + run.statements);
        Process weir = run.start(run.weir("serve", "--data", "data", "--web", String.valueOf(port)));
        connect(port, weir).close();
        while (request(port, "/health", "").getResponseCode() != 200) {
            Thread.sleep(10);
        }
        String token = Files.readString(run.folder.resolve("data/run/token")).strip();
        int status = post(request(port, "/api/scripts", token), script.getBytes(StandardCharsets.UTF_8));
        if (status != 201) {
            throw new IOException("the script was answered with " + status);
        }
        long rows = 0;
        InputStream events = request(port, "/api/queries/line/rows", token).getInputStream();
        try (var lines = new BufferedReader(new InputStreamReader(events, StandardCharsets.UTF_8))) {
            for (String line; rows < run.expectedRows && (line = lines.readLine()) != null; ) {
                if (line.startsWith("data:") && line.contains("\"skipped\"")) {
                    JsonObject event = JsonParser.parseString(line.substring("data:".length()))
                            .getAsJsonObject();
                    rows += event.getAsJsonArray("rows").size()
                            + event.get("skipped").getAsLong();
                }
            }
            run.stopClock();
            weir.destroy();
        }
        return rows;
    }

    static long writeTcp(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        try (var server = new ServerSocket(0, 1, LOOPBACK)) {
            FutureTask<Long> lines = inBackground(() -> {
                try (Socket socket = server.accept()) {
                    return FeatureBenchmarkCaseRun.countLines(socket.getInputStream(), Long.MAX_VALUE);
                }
            });
            String sink = "transport = 'tcp', host = '%s', port = %d"
                    .formatted(LOOPBACK.getHostAddress(), server.getLocalPort());
            run.finish(run.start(run.weir("run", "-e", run.scriptInto(sink))));
            return resultOf(lines);
        }
    }

    static long writeWebhook(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        var lines = new AtomicLong();
        HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.createContext("/", exchange -> {
            lines.addAndGet(FeatureBenchmarkCaseRun.countLines(exchange.getRequestBody(), Long.MAX_VALUE));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            String sink =
                    "transport = 'http', url = '" + address(server.getAddress().getPort(), "/") + "'";
            run.finish(run.start(run.weir("run", "-e", run.scriptInto(sink))));
            return lines.get();
        } finally {
            server.stop(0);
        }
    }

    private static URI address(int port, String path) {
        return URI.create("http://" + LOOPBACK.getHostAddress() + ":" + port + path);
    }

    private static HttpURLConnection request(int port, String path, String token) throws IOException {
        var connection = (HttpURLConnection) address(port, path).toURL().openConnection(Proxy.NO_PROXY);
        if (!token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        return connection;
    }

    private static int post(HttpURLConnection connection, byte[] body) throws IOException {
        connection.setDoOutput(true);
        connection.getOutputStream().write(body);
        return connection.getResponseCode();
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }

    private static Socket connect(int port, Process listener) throws IOException, InterruptedException {
        while (true) {
            try {
                return new Socket(LOOPBACK, port);
            } catch (ConnectException early) {
                if (!listener.isAlive()) {
                    throw early;
                }
                Thread.sleep(10);
            }
        }
    }

    private static FutureTask<Long> inBackground(Callable<Long> work) {
        var task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private static long resultOf(FutureTask<Long> task) throws IOException, InterruptedException {
        try {
            return task.get();
        } catch (ExecutionException failure) {
            throw new IOException(failure.getCause());
        }
    }
}
