package weir.engine.session;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.io.Sink;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.history.QueryReach;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.query.RunningQuery;

/**
 * Refuses the edits after which results would be wrong, so that the old version runs on.
 *
 * @param histories null without a data folder
 */
record EditCheck(@Nullable KeptHistories histories, Place place) {
    /** Windows that no time bounds never end, so the old version cannot finish them, and only the history can make the new one's whole. */
    void requireWholeResults(RunningQuery old, PlannedQuery next) {
        SinkDefinition sink = next.sink();
        boolean overwrites = old.revises() || (sink != null && sink.options().has(Sink.KEY));
        if (!overwrites
                || !old.isWanted()
                || !old.reach().reachesFirstRow()
                || !new QueryReach(next).reachesFirstRow()) {
            return;
        }
        forEachSharedStream(old.planned(), next, (before, after) -> {
            if (keptFrom(after) > old.version().earliest()) {
                throw new ScriptException(
                        place,
                        "the results of " + old.name() + " rest on rows of " + after.name()
                                + " that are not kept, so its new version would replace them with partial ones. It runs on as it was."
                                + " To start from nothing, drop it first, or take its script out");
            }
        });
    }

    void requireNoRowTwice(PlannedQuery old, PlannedQuery next) {
        forEachSharedStream(old, next, (before, after) -> {
            if (histories != null && KeptHistories.wouldReadAgain(before, after)) {
                throw new ScriptException(
                        place,
                        "this changes how the file of " + after.name()
                                + " is divided into rows, so it would be read again, and kept rows would count twice. Give the stream another name, or DROP STREAM "
                                + after.name() + " first, which deletes its history");
            }
        });
    }

    private long keptFrom(Scan stream) {
        return histories == null
                        || IntakeOptions.keepOf(SourceDefinition.of(stream).options()) == IntakeOptions.KEEP_NOTHING
                ? EventTime.END
                : histories
                        .find(stream.name())
                        .map(history -> history.log().forgottenUntil())
                        .orElse(EventTime.END);
    }

    private static void forEachSharedStream(PlannedQuery old, PlannedQuery next, BiConsumer<Scan, Scan> action) {
        for (Scan before : old.scans()) {
            for (Scan after : next.scans()) {
                if (!after.finite() && !after.table() && after.name().equalsIgnoreCase(before.name())) {
                    action.accept(before, after);
                }
            }
        }
    }
}
