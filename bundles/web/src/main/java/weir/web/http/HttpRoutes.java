package weir.web.http;

import static jakarta.servlet.http.HttpServletResponse.SC_BAD_REQUEST;
import static jakarta.servlet.http.HttpServletResponse.SC_CREATED;
import static jakarta.servlet.http.HttpServletResponse.SC_METHOD_NOT_ALLOWED;
import static jakarta.servlet.http.HttpServletResponse.SC_NOT_FOUND;
import static jakarta.servlet.http.HttpServletResponse.SC_NO_CONTENT;
import static jakarta.servlet.http.HttpServletResponse.SC_OK;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.engine.Defined;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.web.view.HtmlPage;
import weir.web.view.HttpApiResponses;
import weir.web.view.SessionOverview;
import weir.web.watch.SessionMonitor;

/** The routes behind the gate. {@code openapi.yaml} describes them. */
public final class HttpRoutes {
    @FunctionalInterface
    private interface RouteHandler {
        /** @param name the part of the path that stands for the star */
        void handle(WebExchange exchange, String name) throws IOException;
    }

    private record HttpRoute(String method, List<String> path, RouteHandler handler) {
        HttpRoute(String method, String path, RouteHandler handler) {
            this(method, List.of(path.split("/", -1)), handler);
        }

        boolean fits(List<String> asked) {
            return asked.size() == path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(part ->
                                    path.get(part).equals("*") || path.get(part).equals(asked.get(part)));
        }
    }

    private final SessionMonitor monitor;
    private final Session session;
    private final Path folder;
    private final ServerSentResultStream events = new ServerSentResultStream();
    private final List<HttpRoute> routes;

    /** @param folder what the paths in posted scripts start from */
    public HttpRoutes(SessionMonitor monitor, Engine engine, Path folder) {
        this.monitor = monitor;
        this.folder = folder;
        session = monitor.session();
        routes = List.of(
                new HttpRoute(
                        "GET",
                        "metrics",
                        (exchange, none) -> exchange.send(
                                SC_OK, PrometheusMetrics.TYPE, PrometheusMetrics.of(SessionOverview.of(monitor)))),
                new HttpRoute(
                        "GET",
                        "api/openapi.yaml",
                        (exchange, none) -> exchange.send(SC_OK, "application/yaml", HtmlPage.asset("openapi.yaml"))),
                get("api/overview", (exchange, none) -> SessionOverview.of(monitor)),
                get("api/plugins", (exchange, none) -> HttpApiResponses.plugins(engine)),
                new HttpRoute("POST", "api/check", (exchange, none) -> check(exchange)),
                new HttpRoute("POST", "api/scripts", (exchange, none) -> run(exchange)),
                new HttpRoute(
                        "POST",
                        "api/select",
                        (exchange, none) -> SelectAnswer.serve(exchange, session, script(exchange))),
                get("api/views", (exchange, none) -> HttpApiResponses.views(session)),
                get("api/queries/*", (exchange, name) -> detail(query(name))),
                new HttpRoute("GET", "api/queries/*/rows", (exchange, name) -> rows(exchange, query(name))),
                get("api/queries/*/dropped", (exchange, name) -> HttpApiResponses.dropped(query(name))),
                act("DELETE", "api/queries/*", query -> session.drop(query.name())),
                act("POST", "api/queries/*/pause", Query::pause),
                act("POST", "api/queries/*/resume", Query::resume),
                get(
                        "api/streams/*/timeline",
                        (exchange, name) -> monitor.timeline(relation(name))
                                .orElseThrow(() -> lacks(name, "HIERARCHY or COMPLETENESS"))
                                .after(exchange.parameter("after", ""))),
                get(
                        "api/streams/*/quality",
                        (exchange, name) -> monitor.quality(relation(name))
                                .orElseThrow(() -> lacks(name, "QUALITY"))
                                .update(exchange.parameter("metric", "")::equalsIgnoreCase)),
                get(
                        "api/streams/*/dropped",
                        (exchange, name) ->
                                HttpApiResponses.dropped(session, relation(name).name())));
    }

    void serve(WebExchange exchange) throws IOException {
        List<String> path = exchange.path();
        List<HttpRoute> fitting =
                routes.stream().filter(route -> route.fits(path)).toList();
        if (fitting.isEmpty()) {
            throw new HttpError(SC_NOT_FOUND, "there is no such route; /api/openapi.yaml lists them");
        }
        HttpRoute route = fitting.stream()
                .filter(each -> each.method.equals(exchange.request().getMethod()))
                .findFirst()
                .orElseThrow(() -> {
                    String allowed = fitting.stream().map(HttpRoute::method).collect(Collectors.joining(", "));
                    exchange.response().setHeader("Allow", allowed);
                    return new HttpError(SC_METHOD_NOT_ALLOWED, "this route takes " + allowed);
                });
        route.handler.handle(exchange, route.path.contains("*") ? path.get(route.path.indexOf("*")) : "");
    }

    private static HttpRoute get(String path, BiFunction<WebExchange, String, Object> answer) {
        return new HttpRoute("GET", path, (exchange, name) -> exchange.json(SC_OK, answer.apply(exchange, name)));
    }

    private HttpRoute act(String method, String path, Consumer<Query> action) {
        return new HttpRoute(method, path, (exchange, name) -> {
            action.accept(query(name));
            exchange.response().setStatus(SC_NO_CONTENT);
        });
    }

    private void check(WebExchange exchange) throws IOException {
        List<HttpApiResponses.ProblemView> problems = List.of();
        try {
            session.checkIsolated(script(exchange));
        } catch (ScriptException wrong) {
            problems = HttpApiResponses.problemViews(wrong);
        }
        exchange.json(SC_OK, Map.of("problems", problems));
    }

    private void run(WebExchange exchange) throws IOException {
        Job job = session.prepareIsolated(script(exchange));
        job.start();
        exchange.json(
                SC_CREATED,
                Map.of("queries", job.queries().stream().map(Query::name).toList()));
    }

    private HttpApiResponses.QueryDetailView detail(Query query) {
        return HttpApiResponses.detail(query, monitor);
    }

    private void rows(WebExchange exchange, Query query) throws IOException {
        events.serve(exchange, query, monitor.results(query), query.zone());
    }

    private Script script(WebExchange exchange) throws IOException {
        String language = exchange.parameter("language", "cql");
        if (!language.matches("\\w{1,40}")) {
            throw new HttpError(SC_BAD_REQUEST, "language must be a name, such as cql or flow");
        }
        return new Script("posted." + language, exchange.body(), folder);
    }

    private Query query(String name) {
        try {
            return session.query(name);
        } catch (ScriptException unknown) {
            throw new HttpError(SC_NOT_FOUND, String.valueOf(unknown.getMessage()));
        }
    }

    private Defined relation(String name) {
        List<Defined> catalog = session.catalog();
        return catalog.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new HttpError(
                        SC_NOT_FOUND,
                        "unknown stream '" + name + "'"
                                + NameSuggestion.of(
                                        name,
                                        catalog.stream().map(Defined::name).toList())));
    }

    private static HttpError lacks(String name, String kinds) {
        return new HttpError(SC_NOT_FOUND, name + " is no stream with " + kinds + " declared on it");
    }
}
