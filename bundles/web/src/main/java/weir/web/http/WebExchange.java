package weir.web.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import weir.api.syntax.ScriptFile;
import weir.web.view.JsonViewWriter;

/** A request and its response. */
public record WebExchange(HttpServletRequest request, HttpServletResponse response) {
    private static final int MOST_BYTES = 8 << 20;

    /** The decoded parts of the path. A name may hold an encoded slash. */
    List<String> path() {
        try {
            return Stream.of(request.getRequestURI()
                            .substring(request.getContextPath().length())
                            .split("/", -1))
                    .skip(1)
                    .map(part -> URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8))
                    .toList();
        } catch (IllegalArgumentException malformed) {
            throw new HttpError(
                    HttpServletResponse.SC_BAD_REQUEST, "the path has a % that encodes nothing; write it as %25");
        }
    }

    /** From the query string alone, since a script that curl posts claims to be a form. */
    String parameter(String name, String otherwise) {
        return Stream.of(Objects.toString(request.getQueryString(), "").split("&", -1))
                .filter(pair -> pair.startsWith(name + "=") && !pair.matches(".*%(?!\\p{XDigit}{2}).*"))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                .findFirst()
                .orElse(otherwise);
    }

    String body() throws IOException {
        byte[] bytes = request.getInputStream().readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new HttpError(
                    HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
                    "a posted script may have 8 MB; split it, or put it in the deploy folder");
        }
        return ScriptFile.decode(bytes);
    }

    void json(int status, Object value) throws IOException {
        send(status, "application/json", JsonViewWriter.of(value));
    }

    void send(int status, String type, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        response.setStatus(status);
        response.setContentType(type + "; charset=utf-8");
        // An answer that stays in the buffer is sent after this thread has left, so a reader that stalls holds up no
        // other.
        response.setBufferSize(Math.max(response.getBufferSize(), bytes.length + 1));
        response.getOutputStream().write(bytes);
    }
}
