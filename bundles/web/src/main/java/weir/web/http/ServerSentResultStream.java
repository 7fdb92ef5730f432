package weir.web.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import weir.api.engine.Query;
import weir.web.view.HttpApiResponses;
import weir.web.view.JsonViewWriter;
import weir.web.watch.RecentQueryResults;

/** A query's results as server-sent events, from the oldest row that is kept until the query is over. */
final class ServerSentResultStream {
    /** Each reader has a thread, and the other routes must keep some. */
    private static final int MOST_READERS = 64;

    /** Only a write shows that a reader has left. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private static final long GATHERING_MILLIS = 50;

    private final Semaphore places = new Semaphore(MOST_READERS);

    void serve(WebExchange exchange, Query query, RecentQueryResults results, ZoneId zone) throws IOException {
        String last = Objects.requireNonNullElse(exchange.request().getHeader("Last-Event-ID"), "");
        if (!places.tryAcquire()) {
            throw new HttpError(
                    HttpServletResponse.SC_SERVICE_UNAVAILABLE,
                    MOST_READERS + " readers follow results already; close one, or use a sink");
        }
        try {
            exchange.response().setContentType("text/event-stream; charset=utf-8");
            follow(
                    exchange.response().getOutputStream(),
                    query,
                    results,
                    zone,
                    last.matches("\\d{1,18}") ? Long.parseLong(last) : 0);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            places.release();
        }
    }

    private static void follow(OutputStream out, Query query, RecentQueryResults results, ZoneId zone, long from)
            throws IOException, InterruptedException {
        send(out, event("columns", HttpApiResponses.columnViews(query)));
        String told = "";
        for (RecentQueryResults.ResultPage page = results.from(from); ; page = results.await(page.next(), HEARTBEAT)) {
            if (!page.rows().isEmpty() || page.skipped() > 0) {
                send(out, "id: " + page.next() + "\n" + event("rows", HttpApiResponses.rows(page, zone)));
            }
            Query.Status status = query.status();
            String news =
                    event(page.over() ? "end" : "status", Map.of("state", status.state(), "reason", status.reason()));
            send(out, news.equals(told) ? ":\n\n" : news);
            told = news;
            if (page.over()) {
                return;
            }
            Thread.sleep(GATHERING_MILLIS);
        }
    }

    private static String event(String name, Object data) {
        return "event: " + name + "\ndata: " + JsonViewWriter.of(data) + "\n\n";
    }

    private static void send(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
        out.flush();
    }
}
