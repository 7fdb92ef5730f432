package weir.network.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.problem.RunException;
import weir.network.socket.NetworkOptionChecks;

/** POSTs rows as they come, one request after another, each until it is taken. */
final class WebhookSink implements Sink {
    private static final String IDEMPOTENCY_KEY = "idempotency-key";
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
    private static final Set<Integer> PASSING = Set.of(408, 429);
    private static final Set<Integer> REFUSING_DATA = Set.of(400, 413, 422);

    private final Endpoint endpoint;
    private final Schema schema;
    private final WebhookEndpoint webhook;
    private final Duration timeout;
    private final int maxRows;
    private @Nullable HttpClient client;
    private long notBefore = System.nanoTime();

    WebhookSink(Endpoint endpoint, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        Format format = endpoint.format(HttpTransport.CONTENT);
        format.encoder(endpoint, schema, OutputStream.nullOutputStream());
        webhook = WebhookEndpoint.of(endpoint.options(), format.describe().name());
        timeout = NetworkOptionChecks.timeout(endpoint.options(), HttpTransport.TIMEOUT);
        maxRows = NetworkOptionChecks.between(endpoint.options(), HttpTransport.MAX_ROWS, 1, 1_000_000);
    }

    @Override
    public void open() {
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
    }

    @Override
    public void write(Batch rows) throws IOException {
        for (int from = 0; from < rows.size(); from += maxRows) {
            write(rows.slice(from, Math.min(rows.size(), from + maxRows)), UUID.randomUUID());
        }
    }

    @Override
    public void write(Batch rows, UUID id) throws IOException {
        HttpRequest.Builder builder = HttpRequest.newBuilder(webhook.uri())
                .timeout(timeout)
                .header(IDEMPOTENCY_KEY, id.toString())
                .POST(HttpRequest.BodyPublishers.ofByteArray(endpoint.encode(HttpTransport.CONTENT, schema, rows)));
        webhook.headers().forEach(builder::setHeader);
        HttpRequest request = builder.build();
        endpoint.persist(() -> post(request));
    }

    @Override
    public OptionalInt rowsPerRequest() {
        return OptionalInt.of(maxRows);
    }

    @Override
    public boolean prefersLargeBatches() {
        return true;
    }

    @Override
    public byte[] prepare() {
        return new byte[0];
    }

    @Override
    public void commit(byte[] prepared) {}

    /** On Java 17 a client cannot be closed. Its threads end once it has been collected. */
    @Override
    public void close() {
        client = null;
    }

    private void post(HttpRequest request) throws IOException, InterruptedException {
        TimeUnit.NANOSECONDS.sleep(notBefore - System.nanoTime());
        HttpResponse<Void> response = send(request);
        int status = response.statusCode();
        if (status / 100 == 2) {
            return;
        }
        if (status / 100 != 5 && !PASSING.contains(status)) {
            String message = endpoint.name() + ": " + webhook + " answered " + status + "; " + cure(status);
            throw REFUSING_DATA.contains(status) ? new RefusedRowException(message) : new RunException(message);
        }
        notBefore = System.nanoTime()
                + response.headers()
                        .firstValue("Retry-After")
                        .map(this::waitOf)
                        .orElse(Duration.ZERO)
                        .toNanos();
        throw new IOException(webhook + " answered " + status);
    }

    /** The client's own timeout ends with the answer's headers, and a body may go on for ever. */
    private HttpResponse<Void> send(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<Void>> answer =
                requireNonNull(client).sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException failure) {
            throw new IOException(webhook + " " + trouble(failure));
        } finally {
            answer.cancel(true);
        }
    }

    /** In words of its own, since the client's may quote the URL or the answer. */
    private String trouble(Exception failure) {
        String trouble = "broke off the connection";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                throw new RunException(
                        endpoint.name() + ": the certificate of " + webhook
                                + " is not valid for it, or not trusted; check the url, or add its issuer to Java's trust store");
            } else if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
                return "did not answer within the timeout";
            } else if (cause instanceof UnresolvedAddressException) {
                return "has an unknown host";
            } else if (cause instanceof ConnectException) {
                trouble = "cannot be connected to";
            } else if (cause instanceof SSLException) {
                trouble = "did not complete TLS";
            }
        }
        return trouble;
    }

    /** Seconds, or a date. */
    private Duration waitOf(String retryAfter) {
        try {
            long seconds = retryAfter.matches("\\d{1,18}")
                    ? Long.parseLong(retryAfter)
                    : ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toEpochSecond()
                            - endpoint.clock().instant().getEpochSecond();
            return Duration.ofSeconds(Math.max(0, Math.min(seconds, LONGEST_WAIT.toSeconds())));
        } catch (DateTimeParseException neither) {
            return Duration.ZERO;
        }
    }

    private static String cure(int status) {
        return switch (status) {
            case 301, 302, 303, 307, 308 -> "redirects are not followed, so give the url that it leads to";
            case 401, 403 -> "check the token and the headers";
            case 404, 405, 410 -> "check the url";
            case 413 -> "lower max_rows, or shorten the rows";
            default -> "check that it takes this format and these columns";
        };
    }
}
