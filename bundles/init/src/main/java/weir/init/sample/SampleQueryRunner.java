package weir.init.sample;

import java.nio.file.Path;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.CqlQuoting;
import weir.api.syntax.Script;

/** Runs scripts that leave no trace in the session. */
public record SampleQueryRunner(Session session, Path folder) {
    /**
     * The first rows of a script's one query.
     *
     * @throws RunException if it fails
     */
    public Batch rows(String script, int most) {
        return rows(script, most, warning -> {});
    }

    Batch rows(String script, int most, Consumer<String> warnings) {
        try (Job job = session.lookOn(new Script("draft.cql", script, folder), warnings)) {
            Query query = job.queries().get(0);
            var rows = new BatchBuilder(query.schema().types());
            query.subscribe(batch -> {
                rows.addAll(batch.slice(0, Math.min(batch.size(), most - rows.size())));
                if (rows.size() == most) {
                    query.stop();
                }
            });
            job.start();
            job.await();
            RunException failure = query.status().failure();
            if (failure != null) {
                throw failure;
            }
            return rows.build();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new RunException("reading was interrupted", interrupted);
        }
    }

    /** A name as a script must spell it: in quotes if it is a keyword. */
    public String spelling(String name) {
        try {
            session.check(new Script(
                    "name.cql",
                    "CREATE TABLE %1$s (%1$s BIGINT) WITH (path = 'any.csv'); SELECT %1$s + 1, %1$s, 1 AS %1$s FROM %1$s GROUP BY %1$s"
                            .formatted(name),
                    folder));
            return name;
        } catch (ScriptException reserved) {
            return CqlQuoting.name(name);
        }
    }
}
