package weir.web.watch;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** Some selects that look on at a session. */
final class MonitoringQueries implements AutoCloseable {
    private final @Nullable Job job;
    private final String refusal;

    /** Plans them, and reads nothing yet. */
    MonitoringQueries(Session session, List<String> selects) {
        Job planned = null;
        String why = "";
        try {
            planned =
                    session.lookOn(new Script("console.cql", String.join(";\n", selects), Path.of("")), warning -> {});
        } catch (ScriptException wrong) {
            why = wrong.problems().stream().map(Problem::message).distinct().collect(Collectors.joining("; "));
        }
        job = planned;
        refusal = why;
    }

    /** Runs a select to its end, unless it is live or wrong. */
    static void read(Session session, String select, Consumer<BoxedRow> taker) {
        try (var queries = new MonitoringQueries(session, List.of(select))) {
            if (!queries.isLive()) {
                queries.queries()
                        .forEach(query -> query.subscribe(rows ->
                                BoxedRow.allOf(rows.columns(), rows.size()).forEach(taker)));
                queries.start();
                queries.await();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** None if they were refused. */
    List<Query> queries() {
        return job == null ? List.of() : job.queries();
    }

    void start() {
        if (job != null) {
            job.start();
        }
    }

    void await() throws InterruptedException {
        if (job != null) {
            job.await();
        }
    }

    boolean isLive() {
        return queries().stream().anyMatch(Query::isLive);
    }

    /** Why they do not run to their end, or the empty text. */
    String trouble() {
        return queries().stream()
                .map(Query::status)
                .filter(status -> status.state() == Query.State.FAILED || status.state() == Query.State.SUSPENDED)
                .map(Query.Status::reason)
                .findFirst()
                .orElse(refusal);
    }

    boolean isOver() {
        return queries().stream().allMatch(query -> query.status().state().isFinal());
    }

    /** All that they give of earlier times has been given. */
    long watermark() {
        return queries().stream()
                .mapToLong(query -> query.figures().watermark())
                .min()
                .orElse(EventTime.BEGINNING);
    }

    @Override
    public void close() {
        if (job != null) {
            job.close();
        }
    }
}
