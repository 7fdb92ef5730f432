package weir.engine.session;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.script.QueryReplanner.ReplannedQuery;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.intake.SourceIntake;

/** Refuses a script whose queries could not start beside those that run on, before any is stopped for it. */
final class QueryConflictCheck {
    private QueryConflictCheck() {}

    /** @throws ScriptException if a live stream would be connected twice, or a file written by two */
    static void check(List<PlannedQuery> planned, List<PlannedQuery> staying, Place place) {
        var readers = new HashMap<String, PlannedQuery>();
        staying.forEach(query -> liveScans(query).forEach(scan -> readers.put(Catalog.key(scan.name()), query)));
        var writers = new ArrayList<>(staying);
        for (PlannedQuery query : planned) {
            liveScans(query).forEach(scan -> {
                PlannedQuery other = readers.get(Catalog.key(scan.name()));
                if (other != null
                        && liveScans(other)
                                .map(theirs -> TimeZoneOverride.stated(theirs, other.environment()))
                                .noneMatch(TimeZoneOverride.stated(scan, query.environment())::equals)) {
                    throw new ScriptException(
                            place,
                            "the query " + other.name() + " reads " + scan.name()
                                    + " under another definition or time zone, and a live stream has one connection; drop that query first");
                }
            });
            SinkDefinition sink = query.sink();
            for (PlannedQuery other : writers) {
                if (sink != null && other.sink() != null && sink.isSameFileAs(other.sink())) {
                    throw new ScriptException(
                            place,
                            "the query " + other.name() + " writes to the file of " + sink.name()
                                    + " already; drop it, or use another file");
                }
            }
            writers.add(query);
        }
    }

    /**
     * One script can follow a stream that was redefined, by replacing all its readers at once. Two cannot, since each would have to go first.
     *
     * @throws ScriptException if a deployed script redefines a live stream that the queries of several others read
     */
    static void checkRedefinitions(
            Collection<ReplannedQuery> running, SubmittedScript script, Catalog before, Catalog after) {
        var readers = new LinkedHashMap<Scan, List<ReplannedQuery>>();
        for (ReplannedQuery each : running) {
            if (!scriptOf(each).equals(script.script().name())) {
                liveScans(each.query())
                        .filter(scan -> after.isDefinedBy(scan.name(), script))
                        .forEach(scan -> readers.computeIfAbsent(scan, first -> new ArrayList<>())
                                .add(each));
            }
        }
        readers.forEach((scan, queries) -> {
            ReplannedQuery any = queries.get(0);
            if (queries.stream().map(QueryConflictCheck::scriptOf).distinct().count() > 1
                    && any.definition().isOutdated(any.query(), scan, after)
                    && !any.definition().isOutdated(any.query(), scan, before)) {
                throw new ScriptException(
                        SessionScriptInstaller.placeOf(script.script()),
                        "this redefines " + scan.name() + ", which queries of other scripts read ("
                                + queries.stream()
                                        .map(each -> each.query().name())
                                        .sorted()
                                        .collect(Collectors.joining(", "))
                                + "), and a live stream has one connection; drop them, or take their scripts out, until this one is deployed");
            }
        });
    }

    private static String scriptOf(ReplannedQuery query) {
        return query.definition().submittedScript().script().name();
    }

    /** @throws ScriptException if a finite input cannot be opened, or a table not be read to its end */
    static void tryInputs(List<PlannedQuery> planned, SessionQueryResources resources, Place place) {
        var tried = new HashSet<Scan>();
        for (PlannedQuery query : planned) {
            for (Scan scan : query.scans()) {
                if (scan.finite() && !scan.isLiveTable() && !scan.option("path").equals("-") && tried.add(scan)) {
                    tryInput(scan, new RuntimeEnvironment(query.environment(), resources), place);
                }
            }
        }
    }

    private static void tryInput(Scan scan, RuntimeEnvironment environment, Place place) {
        try (SourceIntake orderedInput = SourceIntake.of(scan, environment)) {
            orderedInput.open(() -> {});
            boolean more = scan.table()
                    && orderedInput.reading().openSource().binding().obstacle().isEmpty();
            while (more) {
                more = orderedInput.next().watermark() != EventTime.END;
            }
        } catch (IOException | RunException failure) {
            throw new ScriptException(
                    place,
                    String.valueOf(FailureMessages.explain(failure, "reading " + scan.name())
                            .getMessage()));
        }
    }

    private static Stream<Scan> liveScans(PlannedQuery query) {
        return query.scans().stream().filter(scan -> !scan.finite());
    }
}
