package weir.network.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import weir.api.io.Endpoint;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.network.socket.AcceptedConnection;
import weir.network.socket.NetworkOptionChecks;
import weir.network.socket.SocketServer;
import weir.support.io.StrictGzipInputStream;

/** Takes the body of each POST as one message: all of it, or none. */
final class HttpPostHandler implements SocketServer.Protocol {
    static final String PATH = "path";

    private static final int LARGEST_BODY = 256 << 20;
    private static final String BEARER = "Bearer ";

    private final String name;
    private final Warnings warnings;
    private final Optional<byte[]> token;
    private final Duration timeout;
    private final int maxBody;

    /** Whether an interruption follows the last delivery already. Those take no room, so they must not pile up in a full queue. */
    private final AtomicBoolean interrupted = new AtomicBoolean();

    HttpPostHandler(Endpoint endpoint) {
        Options options = endpoint.options();
        name = endpoint.name();
        warnings = endpoint.warnings();
        token = HttpTransport.token(options).map(text -> text.getBytes(StandardCharsets.UTF_8));
        timeout = NetworkOptionChecks.timeout(options, HttpTransport.TIMEOUT);
        long size = options.size(HttpTransport.MAX_BODY);
        if (size < 1 || size > LARGEST_BODY) {
            throw options.wrong(HttpTransport.MAX_BODY, "from 1 byte to 256 MB");
        }
        maxBody = (int) size;
    }

    @Override
    public void listening(InetAddress address) {
        if (token.isEmpty() && !address.isLoopbackAddress()) {
            warnings.warn("open streams", name + " takes rows from anyone who can reach it; set a token");
        }
    }

    @Override
    public void serve(AcceptedConnection connection, Mailbox mailbox) throws InterruptedException {
        String sender = connection.sender();
        try {
            var handler = new HttpConnectionHandler(connection.socket(), connection.input(), timeout);
            try {
                while (handler.next()) {
                    checkAccess(handler);
                    connection.takePlace();
                    take(handler, sender, mailbox);
                    if (!handler.accept(!connection.isCrowded())) {
                        return;
                    }
                }
            } catch (HttpRequestRefusal refusal) {
                report(refusal, sender, mailbox);
                handler.refuse(refusal);
            }
        } catch (IOException left) {
            // The sender has left between two bodies. One that is cut short is a refusal.
        }
    }

    private void checkAccess(HttpConnectionHandler request) throws HttpRequestRefusal {
        // No page is served from here, so any origin is another one, even if its name has been pointed at this machine.
        if (request.header("Origin").isPresent()) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.FROM_WEB_PAGE, "a web page may not send rows here");
        }
        if (!isAuthorized(request.header("Authorization").orElse(""))) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.UNAUTHORIZED, "the bearer token is missing or wrong");
        }
    }

    private void take(HttpConnectionHandler request, String sender, Mailbox mailbox)
            throws HttpRequestRefusal, InterruptedException {
        if (!request.method().equals("POST")) {
            throw new HttpRequestRefusal(HttpRequestRefusal.RefusalKind.NOT_POST, "send rows with POST");
        }
        String encoding = request.header("Content-Encoding").orElse("identity").toLowerCase(Locale.ROOT);
        if (!encoding.matches("identity|(x-)?gzip")) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.UNKNOWN_ENCODING, "a body may be plain or gzipped");
        }
        String path = request.path();
        byte[] body = request.body(maxBody).orElseThrow(this::tooLarge);
        if (!mailbox.hasRoom()) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.QUEUE_FULL,
                    "the queue is full, and none of these rows was taken; send them again");
        }
        boolean isGzipped = encoding.endsWith("gzip") || (body.length > 1 && body[0] == 0x1F && body[1] == (byte) 0x8B);
        byte[] text = isGzipped ? unpack(body) : body;
        try {
            mailbox.deliverOrRefuse(
                    text, new Envelope("a POST from " + sender, 0, 1, Map.of(PATH, path, SocketServer.SENDER, sender)));
        } catch (IOException noRoom) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.NO_ROOM,
                    "there is no room on disk, and none of these rows was taken; send them again later");
        }
        interrupted.set(false);
    }

    @Override
    public Receiver.Recovery recovery() {
        return Receiver.Recovery.ACKNOWLEDGEMENT;
    }

    private boolean isAuthorized(String header) {
        return token.isEmpty()
                || (header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                        && MessageDigest.isEqual(
                                header.substring(BEARER.length()).strip().getBytes(StandardCharsets.UTF_8),
                                token.get()));
    }

    private byte[] unpack(byte[] body) throws HttpRequestRefusal {
        try (var in = new StrictGzipInputStream(new ByteArrayInputStream(body))) {
            byte[] text = in.readNBytes(maxBody + 1);
            if (text.length > maxBody) {
                throw tooLarge();
            }
            return text;
        } catch (IOException damaged) {
            throw new HttpRequestRefusal(
                    HttpRequestRefusal.RefusalKind.MALFORMED, "the gzip archive is damaged or cut short");
        }
    }

    private HttpRequestRefusal tooLarge() {
        return new HttpRequestRefusal(
                HttpRequestRefusal.RefusalKind.TOO_LARGE,
                "the body is larger than max_body, which is " + maxBody + " bytes; send it in parts");
    }

    private void report(HttpRequestRefusal refusal, String sender, Mailbox mailbox) {
        String news = "a request from " + sender + " was refused with "
                + refusal.kind().status() + ": " + refusal.getMessage();
        warnings.warn("requests refused by " + name, name + ": " + news);
        if (refusal.kind().mayLoseRows() && (!interrupted.getAndSet(true) || mailbox.hasRoom())) {
            mailbox.interrupted(0, news);
        }
    }
}
