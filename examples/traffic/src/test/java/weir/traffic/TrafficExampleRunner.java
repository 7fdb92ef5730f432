package weir.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.syntax.ScriptFile;
import weir.launcher.felix.EmbeddedWeir;

/** Runs the example's scripts. */
final class TrafficExampleRunner {
    private TrafficExampleRunner() {}

    /** The rows of a script, which must give no warning. */
    static List<List<Object>> rowsOf(String script) throws InterruptedException {
        var rows = new ArrayList<List<Object>>();
        var warnings = new CopyOnWriteArrayList<String>();
        try (var weir = EmbeddedWeir.start();
                Session session = weir.engine().open(Map.of(), warnings::add)) {
            Job job = session.prepare(ScriptFile.read(Path.of(script), Options.NONE));
            job.queries()
                    .get(0)
                    .subscribe(batch -> IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row))));
            job.start();
            job.await();
        }
        assertThat(warnings).isEmpty();
        return rows;
    }
}
