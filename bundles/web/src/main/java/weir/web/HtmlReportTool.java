package weir.web;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.problem.RunException;
import weir.web.view.HtmlPage;
import weir.web.view.RunReport;
import weir.web.watch.SessionMonitor;

/** Lets a launcher outside the framework write the report. The arguments are its title and its file. */
@Component(service = ToolProvider.class, property = "tool=report")
public final class HtmlReportTool implements ToolProvider {
    private final SessionMonitor monitor;

    @Activate
    public HtmlReportTool(@Reference SessionMonitor monitor) {
        this.monitor = monitor;
    }

    @Override
    public String name() {
        return "weir-report";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            // Files.writeString would refuse half a surrogate pair in a user's text.
            Files.write(
                    Path.of(arguments[1]),
                    HtmlPage.of("report.js", RunReport.of(arguments[0], monitor))
                            .html()
                            .getBytes(StandardCharsets.UTF_8));
            return 0;
        } catch (IOException failure) {
            throw new RunException("cannot write the report to " + arguments[1] + ": " + failure, failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return 1;
        }
    }
}
