package weir.launcher;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/** The page of {@code weir run --report}. */
record ReportFile(Path file, EmbeddedWeir weir) {
    /** Has the web bundle look on from before the job starts, and refuses what could give no report. */
    static ReportFile of(Path file, EmbeddedWeir weir, Session session, Job job) {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isWritable(folder) || Files.isDirectory(file)) {
            throw refusal("cannot write " + file + "; name a file in a folder that you may write to");
        }
        if (!file.toString().matches("(?i).*\\.html?")) {
            throw refusal("writes a page, so its file must end in .html");
        }
        if (job.queries().stream().anyMatch(Query::isLive)) {
            throw refusal("is for a run that ends; weir serve shows live streams in its console");
        }
        weir.install(WeirInstallationFolder.locate().bundlesOf("web"));
        weir.publish(Session.class, session);
        return new ReportFile(file, weir);
    }

    void write(Script script, StdoutAndStderr console) {
        var silent = new PrintWriter(Writer.nullWriter());
        weir.service(ToolProvider.class, "(tool=report)")
                .run(silent, silent, script.name().replaceFirst(".*[/\\\\]", ""), file.toString());
        console.tell("the report is in " + file);
    }

    private static ScriptException refusal(String reason) {
        return new ScriptException(Place.NOWHERE, "--report " + reason);
    }
}
