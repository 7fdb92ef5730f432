package weir.web;

import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.web.http.HttpRoutes;
import weir.web.http.TokenAndOriginFilter;
import weir.web.http.WebExchange;
import weir.web.watch.SessionMonitor;

/**
 * Serves the console of a session whose service has the properties {@code weir.token}, the file that holds the token, and {@code weir.folder},
 * which the paths in posted scripts start from.
 */
@Component(service = Servlet.class, property = "osgi.http.whiteboard.servlet.pattern=/*")
public final class WebConsole extends HttpServlet {
    private static final long serialVersionUID = 1;

    private final transient TokenAndOriginFilter filter;

    @Activate
    public WebConsole(
            @Reference SessionMonitor monitor,
            @Reference Engine engine,
            @Reference(service = Session.class, target = "(&(weir.token=*)(weir.folder=*))")
                    Map<String, Object> session)
            throws IOException {
        filter = new TokenAndOriginFilter(
                Files.readString(Path.of(String.valueOf(session.get("weir.token"))))
                        .strip(),
                new HttpRoutes(monitor, engine, Path.of(String.valueOf(session.get("weir.folder")))),
                monitor::isHealthy);
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        filter.serve(new WebExchange(request, response));
    }
}
