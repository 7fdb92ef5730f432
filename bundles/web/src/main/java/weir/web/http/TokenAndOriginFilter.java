package weir.web.http;

import static jakarta.servlet.http.HttpServletResponse.SC_BAD_REQUEST;
import static jakarta.servlet.http.HttpServletResponse.SC_FORBIDDEN;
import static jakarta.servlet.http.HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
import static jakarta.servlet.http.HttpServletResponse.SC_OK;
import static jakarta.servlet.http.HttpServletResponse.SC_SERVICE_UNAVAILABLE;
import static jakarta.servlet.http.HttpServletResponse.SC_UNAUTHORIZED;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.web.view.HtmlPage;
import weir.web.view.HttpApiResponses;

/** Lets a request through if it has the token and comes from no other origin. Whoever passes can read files as the server can. */
public final class TokenAndOriginFilter {
    private static final String BEARER = "Bearer ";
    private static final int SHORTEST_TOKEN = 16;

    private final byte[] token;
    private final HttpRoutes routes;
    private final BooleanSupplier isHealthy;
    private final HtmlPage console = HtmlPage.of("console.js", Map.of());

    public TokenAndOriginFilter(String token, HttpRoutes routes, BooleanSupplier isHealthy) {
        if (token.length() < SHORTEST_TOKEN) {
            throw new IllegalArgumentException("a token needs at least " + SHORTEST_TOKEN + " characters");
        }
        this.token = token.getBytes(StandardCharsets.UTF_8);
        this.routes = routes;
        this.isHealthy = isHealthy;
    }

    public void serve(WebExchange exchange) throws IOException {
        Map.of(
                        "Content-Security-Policy",
                        console.policy() + "; frame-ancestors 'none'",
                        "X-Content-Type-Options",
                        "nosniff",
                        "Cache-Control",
                        "no-store",
                        "Referrer-Policy",
                        "same-origin")
                .forEach(exchange.response()::setHeader);
        boolean known = hasToken(exchange.request());
        if (!known) {
            // Or a stranger who asks again and again, and reads no answer, would keep a thread waiting.
            exchange.response().setHeader("Connection", "close");
        }
        try {
            admit(exchange, known);
        } catch (HttpError error) {
            exchange.json(error.status, Map.of("error", String.valueOf(error.getMessage())));
        } catch (ScriptException wrong) {
            exchange.json(
                    SC_BAD_REQUEST,
                    Map.of("error", "the script has errors", "problems", HttpApiResponses.problemViews(wrong)));
        } catch (RuntimeException failure) {
            exchange.json(
                    SC_INTERNAL_SERVER_ERROR,
                    Map.of(
                            "error",
                            failure instanceof RunException
                                    ? String.valueOf(failure.getMessage())
                                    : "internal error: " + failure));
        }
    }

    private void admit(WebExchange exchange, boolean known) throws IOException {
        HttpServletRequest request = exchange.request();
        if (isFromElsewhere(request)) {
            throw new HttpError(SC_FORBIDDEN, "requests from another origin are refused");
        }
        boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        if (reads && exchange.path().equals(List.of("health"))) {
            boolean up = isHealthy.getAsBoolean();
            exchange.json(up ? SC_OK : SC_SERVICE_UNAVAILABLE, Map.of("status", up ? "up" : "down"));
            return;
        }
        if (reads && exchange.path().equals(List.of("health", "live"))) {
            exchange.json(SC_OK, Map.of("status", "up"));
            return;
        }
        if (!known) {
            exchange.response().setHeader("WWW-Authenticate", "Bearer realm=\"weir\"");
        }
        if (reads && exchange.path().equals(List.of(""))) {
            // The page holds no data, and is what asks for the token. So no cookie is needed, which other ports of the
            // host would get too.
            exchange.send(known ? SC_OK : SC_UNAUTHORIZED, "text/html", console.html());
        } else if (known) {
            routes.serve(exchange);
        } else {
            throw new HttpError(
                    SC_UNAUTHORIZED,
                    "send the header Authorization: Bearer TOKEN, with the token from run/token in the server's data folder");
        }
    }

    /** The scheme is not compared, since a proxy may have ended TLS. */
    private static boolean isFromElsewhere(HttpServletRequest request) {
        String origin = request.getHeader("Origin");
        String site = Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "none");
        return (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host")))
                || (site.endsWith("-site") && !"document".equals(request.getHeader("Sec-Fetch-Dest")));
    }

    private boolean hasToken(HttpServletRequest request) {
        String given = Objects.requireNonNullElse(request.getHeader("Authorization"), "");
        return given.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        given.substring(BEARER.length()).strip().getBytes(StandardCharsets.UTF_8), token);
    }
}
