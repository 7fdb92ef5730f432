package weir.network.http;

import static java.util.Objects.requireNonNull;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;

/** The requests and answers of one connection. Only this class knows the library that speaks HTTP. */
final class HttpConnectionHandler {
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(8 << 10)
            .setMaxHeaderCount(100)
            .build();
    private static final Duration FAREWELL = Duration.ofSeconds(2);

    private final Socket socket;
    private final Duration timeout;
    private final DeadlineInput in;
    private final ServerConnection connection = new ServerConnection();
    private @Nullable ClassicHttpRequest request;

    HttpConnectionHandler(Socket socket, InputStream input, Duration timeout) throws IOException {
        this.socket = socket;
        this.timeout = timeout;
        in = new DeadlineInput(input);
        connection.attach();
    }

    /** Reads the head of the next request. False if the sender has left, or stays silent. */
    boolean next() throws IOException, HttpRequestRefusal {
        request = null;
        in.allow(timeout);
        try {
            request = connection.receiveRequestHeader();
        } catch (SocketTimeoutException silent) {
            return false;
        } catch (HttpException | MessageConstraintException malformed) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.NOT_HTTP,
                    "this is no HTTP/1.1 request, or its headers are too long");
        }
        return request != null;
    }

    String method() {
        return requireNonNull(request).getMethod();
    }

    /** With its escapes undone, and without the query. */
    String path() throws HttpRequestRefusal {
        try {
            String target = requireNonNull(request).getPath();
            return new URI("//host" + target.split("\\?", -1)[0]).getPath();
        } catch (URISyntaxException malformed) {
            throw new HttpRequestRefusal(HttpRequestRefusal.RefusalKind.MALFORMED, "the path is malformed");
        }
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(requireNonNull(request).getFirstHeader(name)).map(Header::getValue);
    }

    /** Empty if it is longer than so many bytes. */
    Optional<byte[]> body(int most) throws HttpRequestRefusal {
        ClassicHttpRequest head = requireNonNull(request);
        try {
            connection.receiveRequestEntity(head);
            HttpEntity entity = head.getEntity();
            if (entity == null) {
                throw new HttpRequestRefusal(
                        HttpRequestRefusal.RefusalKind.NO_LENGTH,
                        "the request needs a Content-Length, or a body in chunks");
            }
            if (entity.getContentLength() > most) {
                return Optional.empty();
            }
            if (header(HttpHeaders.EXPECT)
                    .filter("100-continue"::equalsIgnoreCase)
                    .isPresent()) {
                send(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE));
            }
            in.allow(timeout);
            // Closing the content would read all the rest of it.
            return Optional.of(entity.getContent().readNBytes(most + 1)).filter(body -> body.length <= most);
        } catch (SocketTimeoutException slow) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.TOO_SLOW, "the body did not come within the timeout");
        } catch (IOException | HttpException broken) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.MALFORMED, "the body is cut short or malformed");
        }
    }

    /** Answers 204, and says whether the connection goes on. */
    boolean accept(boolean mayGoOn) throws IOException {
        ClassicHttpRequest head = requireNonNull(request);
        var response = new BasicClassicHttpResponse(HttpStatus.SC_NO_CONTENT);
        boolean goesOn = mayGoOn
                && HttpVersion.HTTP_1_1.equals(head.getVersion())
                && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(head, response, HttpCoreContext.create());
        if (!goesOn) {
            response.setHeader(HttpHeaders.CONNECTION, "close");
        }
        send(response);
        return goesOn;
    }

    /** Answers, and waits a moment for the sender to leave: closing with its body unread could keep the answer from it. */
    void refuse(HttpRequestRefusal refusal) throws IOException {
        var response = new BasicClassicHttpResponse(refusal.kind().status());
        var text = new StringEntity(
                refusal.getMessage() + "\n", ContentType.TEXT_PLAIN.withCharset(StandardCharsets.UTF_8));
        refusal.kind().headers().forEach(response::setHeader);
        response.setHeader(HttpHeaders.CONNECTION, "close");
        response.setHeader(HttpHeaders.CONTENT_TYPE, text.getContentType());
        response.setHeader(HttpHeaders.CONTENT_LENGTH, text.getContentLength());
        if (request == null || !request.getMethod().equals("HEAD")) {
            response.setEntity(text);
        }
        send(response);
        socket.shutdownOutput();
        in.allow(FAREWELL);
        in.transferTo(OutputStream.nullOutputStream());
    }

    private void send(ClassicHttpResponse response) throws IOException {
        try {
            connection.sendResponseHeader(response);
            connection.sendResponseEntity(response);
        } catch (HttpException impossible) {
            throw new IllegalStateException("an answer is malformed", impossible);
        }
        connection.flush();
    }

    private final class ServerConnection extends DefaultBHttpServerConnection {
        ServerConnection() {
            super("http", LIMITS);
        }

        void attach() throws IOException {
            bind(new SocketHolder(socket) {
                @Override
                protected InputStream getInputStream(Socket bound) {
                    return in;
                }
            });
        }
    }

    /** Has a deadline for all its reads together, which a sender cannot put off by sending a byte now and then. */
    private final class DeadlineInput extends FilterInputStream {
        private long deadline;

        DeadlineInput(InputStream in) {
            super(in);
        }

        void allow(Duration time) {
            deadline = System.nanoTime() + time.toNanos();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
            if (left <= 0) {
                throw new SocketTimeoutException();
            }
            socket.setSoTimeout((int) left);
            return in.read(into, offset, length);
        }
    }
}
