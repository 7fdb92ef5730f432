package weir.servers;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Random;
import weir.kit.Tail;

/** Posts generated readings, some of them bad, until each is acknowledged. One that comes twice is dropped as a duplicate. */
final class FaultyReadingHttpSender {
    private static final long MILLIS_PER_ROW = 100;

    final int port = InstalledServerExecutables.freePort();
    private final Random random;
    private long time = Instant.parse("2024-05-01T08:00:00Z").toEpochMilli();
    private long acknowledged;

    FaultyReadingHttpSender(Random random) throws IOException {
        this.random = random;
    }

    long acknowledged() {
        return acknowledged;
    }

    /** Rows that a query or a sink may not be able to use. Sending them again does no harm. */
    String readings() {
        var body = new StringBuilder();
        for (int left = 1 + random.nextInt(30); left > 0; left--) {
            time += MILLIS_PER_ROW;
            int luck = random.nextInt(25);
            body.append(row(
                    time,
                    luck == 0 ? "many" : luck == 1 ? "-1" : String.valueOf(luck),
                    luck == 2 ? "not\\u0000fine" : luck == 3 ? IdCollectingWebhook.TOO_LARGE : "fine"));
        }
        return body.toString();
    }

    /** Rows that the stream drops, and would count again if they came again. */
    String rubbish() {
        time += MILLIS_PER_ROW;
        return switch (random.nextInt(4)) {
            case 0 -> "{\"id\": broken\n";
            case 1 -> row(time - 3_600_000, "1", "late");
            case 2 -> row(Instant.parse("2200-01-01T00:00:00Z").toEpochMilli() + time % 1_000_000_000, "1", "early");
            default -> "{\"id\": \"one\", \"ts\": \"%s\"}\n".formatted(Instant.ofEpochMilli(time));
        };
    }

    /** Moves time past every open window with a heartbeat, which is no row. */
    void closeWindows() throws InterruptedException {
        time += 60_000;
        String heartbeat = "{\"ts\": \"%s\"}\n".formatted(Instant.ofEpochMilli(time));
        Tail.await("a heartbeat was taken", () -> offer(heartbeat));
    }

    void send(String body) throws InterruptedException {
        Tail.await("rows were taken", () -> offer(body));
        acknowledged += body.lines().count();
    }

    /** One attempt, which counts for nothing. */
    boolean offer(String body) {
        try {
            var connection = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + port).toURL().openConnection();
            byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
            connection.setRequestProperty("Connection", "close");
            connection.setDoOutput(true);
            // Without this, Java would send a failed request again by itself.
            connection.setFixedLengthStreamingMode(bytes.length);
            connection.getOutputStream().write(bytes);
            return connection.getResponseCode() == HttpURLConnection.HTTP_NO_CONTENT;
        } catch (IOException notListening) {
            return false;
        }
    }

    private static String row(long time, String value, String note) {
        return "{\"id\": %d, \"ts\": \"%s\", \"v\": \"%s\", \"note\": \"%s\"}\n"
                .formatted(time, Instant.ofEpochMilli(time), value, note);
    }
}
