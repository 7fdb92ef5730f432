package weir.web.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Script;

/** Runs one finite select, and writes its rows as the answer to a request. It leaves no trace in the session. */
final class SelectAnswer {
    private static final Map<String, String> TYPES =
            Map.of("json", "application/json", "jsonl", "application/jsonl", "csv", "text/csv");

    private static final String WARNING = "Weir-Warning";

    /** Together, these keep the head of an answer under the 8 KB that servers and proxies allow. */
    private static final int MOST_WARNINGS = 8;

    private static final int LONGEST_WARNING = 600;

    private SelectAnswer() {}

    static void serve(WebExchange exchange, Session session, Script select) throws IOException {
        String format = formatOf(exchange);
        var warnings = new ConcurrentLinkedQueue<String>();
        try (var body = new SpooledBody();
                Job job = session.lookOn(select, warnings::add)) {
            if (job.queries().size() != 1 || job.queries().get(0).isLive()) {
                throw new HttpError(
                        HttpServletResponse.SC_BAD_REQUEST,
                        "this route takes one select that ends, as from a materialized view; post anything else to"
                                + " /api/scripts");
            }
            Query query = job.queries().get(0);
            query.print(format, Map.of(), body);
            job.start();
            job.await();
            Query.Status status = query.status();
            if (status.state() != Query.State.ENDED) {
                throw new HttpError(
                        HttpServletResponse.SC_CONFLICT,
                        status.reason().isEmpty() ? "the select was stopped" : status.reason());
            }
            exchange.response().setContentType(TYPES.get(format) + "; charset=utf-8");
            addWarnings(exchange.response(), List.copyOf(warnings));
            body.sendAs(exchange.response());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the server is stopping");
        }
    }

    private static void addWarnings(HttpServletResponse response, List<String> warnings) {
        warnings.stream().limit(MOST_WARNINGS).forEach(warning -> response.addHeader(WARNING, asHeader(warning)));
        if (warnings.size() > MOST_WARNINGS) {
            response.addHeader(WARNING, (warnings.size() - MOST_WARNINGS) + " more, not shown");
        }
    }

    /** A warning may quote a user's text, so all but printable ASCII is percent-encoded. */
    private static String asHeader(String warning) {
        var header = new StringBuilder();
        for (byte each : warning.getBytes(StandardCharsets.UTF_8)) {
            if (header.length() >= LONGEST_WARNING) {
                return header + "...";
            }
            header.append(
                    each >= ' ' && each <= '~' && each != '%' ? Character.toString(each) : "%%%02X".formatted(each));
        }
        return header.toString();
    }

    private static String formatOf(WebExchange exchange) {
        boolean wantsCsv =
                String.valueOf(exchange.request().getHeader("Accept")).startsWith("text/csv");
        String format = exchange.parameter("format", wantsCsv ? "csv" : "json");
        if (!TYPES.containsKey(format)) {
            throw new HttpError(HttpServletResponse.SC_BAD_REQUEST, "format must be json, jsonl or csv");
        }
        return format;
    }
}
