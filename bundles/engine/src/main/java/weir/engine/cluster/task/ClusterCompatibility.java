package weir.engine.cluster.task;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.plan.Expression;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.engine.cluster.layout.ClusterPlacedPlan;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.history.HistoryScan;
import weir.engine.planner.history.QueryStart;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.view.ViewLayout;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.source.RuntimeConnectorEndpoint;

/** What a query's sources and sink allow on a cluster. */
record ClusterCompatibility(PlannedQuery query, RuntimeEnvironment environment) {
    ClusterCompatibility(RunningQuery running) {
        this(running.planned(), running.environment());
    }

    /** @throws ScriptException that names all that cannot run there */
    void check() {
        if (ViewLayout.of(query.plan()).isPresent()) {
            throw new ScriptException(
                    Place.NOWHERE,
                    query.name() + " cannot run on a cluster: it is a materialized view of a live stream, whose rows a"
                            + " server keeps; write its select with EMIT CHANGES to a sink with a key");
        }
        if (QueryStart.of(query.plan()).isPresent()
                || query.scans().stream()
                        .anyMatch(scan -> HistoryScan.timesOf(scan).isPresent())) {
            throw new ScriptException(
                    Place.NOWHERE,
                    query.name()
                            + " cannot run on a cluster: start and HISTORY read what a server keeps; have Kafka's own start read back instead");
        }
        List<Problem> problems = Stream.concat(
                        query.scans().stream().flatMap(scan -> objectionTo(scan).stream()),
                        query.plan().steps().stream()
                                .filter(step -> step.is(SheddingSteps.CHOOSE) && SheddingSteps.maxLatencyOf(step) > 0)
                                .map(
                                        step -> "the shedder on " + SheddingSteps.streamOf(step)
                                                + " follows the latency of one process; give it a fixed drop, or add machines in its place"))
                .distinct()
                .map(objection -> new Problem(Place.NOWHERE, query.name() + " cannot run on a cluster: " + objection))
                .toList();
        if (!problems.isEmpty()) {
            throw new ScriptException(problems);
        }
    }

    private Optional<String> objectionTo(Scan scan) {
        SourceDefinition definition = SourceDefinition.of(scan);
        if (scan.isLiveTable()) {
            return Optional.of(
                    "the table " + scan.name()
                            + " follows a source that does not end, and tables travel with the job as they are; read it from a file or a database");
        }
        if (scan.table()) {
            return IntakeOptions.refreshOf(definition.options()).isEmpty()
                    ? Optional.empty()
                    : Optional.of("the table " + scan.name()
                            + " is refreshed, and tables travel with the job as they are; leave refresh out");
        }
        return sourceOf(scan).isPortable()
                ? Optional.empty()
                : Optional.of(
                        "the stream " + scan.name() + " (transport " + definition.transport()
                                + ") cannot be read again on another machine; read it from Kafka, or from whole files with no follow");
    }

    /** Where lateness, a repeat or a correction is judged over all of a stream in turn, it has one reader. */
    boolean isDivisible(Scan scan) {
        if (!scan.option("unique").isEmpty() || !scan.key().isEmpty()) {
            return false;
        }
        try {
            return scan.isPartitioned()
                    || (scan.finite()
                            && scan.timeColumn() != null
                            && scan.slack() == null
                            && portions(scan, 2).size() > 1);
        } catch (RunException toldWhenItIsRead) {
            return false;
        }
    }

    List<byte[]> portions(Scan scan, int most) {
        try (Source source = sourceOf(scan)) {
            return source.divide(most);
        } catch (IOException failure) {
            throw FailureMessages.explain(failure, "dividing " + scan.name() + " among its readers");
        }
    }

    /** Has each finite source find out what it would read. The taker closes them. */
    void surveySources(Consumer<Source> taker) {
        for (Scan scan : query.scans()) {
            if (scan.finite() && !scan.isPartitioned()) {
                Source source = RuntimeConnectorEndpoint.sourceOf(scan, environment);
                taker.accept(source);
                try {
                    var unused = source.divide(1);
                } catch (IOException | RunException toldWhenItIsRead) {
                    // What is not there cannot be replaced.
                }
            }
        }
    }

    void checkSink() {
        SinkDefinition sink = query.sink();
        try {
            if (sink != null) {
                sinkOf(sink).check();
            }
        } catch (IOException failure) {
            throw FailureMessages.explain(failure, "checking the sink of " + query.name());
        }
    }

    ClusterPlacedPlan.ResultConsumer consumer() {
        SinkDefinition sink = query.sink();
        if (sink == null) {
            return ClusterPlacedPlan.ResultConsumer.SUBMITTER;
        }
        return sinkOf(sink).isDivisible()
                ? ClusterPlacedPlan.ResultConsumer.MANY_SINKS
                : ClusterPlacedPlan.ResultConsumer.ONE_SINK;
    }

    private Sink sinkOf(SinkDefinition sink) {
        return sink.create(
                        RuntimeConnectorEndpoint.of(sink, environment, false),
                        query.plan().schema(),
                        query.revises())
                .sink();
    }

    List<Expression> sinkKey() {
        SinkDefinition sink = query.sink();
        return sink == null
                ? List.of()
                : sink.options().list(Sink.KEY).stream()
                        .flatMap(name -> query.plan().schema().find(name).stream())
                        .<Expression>map(Expression.Reference::to)
                        .toList();
    }

    private Source sourceOf(Scan scan) {
        return RuntimeConnectorEndpoint.sourceOf(scan, environment);
    }
}
