package weir.engine.runtime.migration;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weir.api.algebra.Scan;
import weir.api.engine.Query;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.checkpoint.Checkpoint;
import weir.engine.runtime.checkpoint.CheckpointedQuery;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.graph.SavedGraphNode;
import weir.engine.runtime.graph.SavedOperatorState;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.query.CheckpointedPendingResults;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.CheckpointFiles;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.CheckpointedLiveStreams;
import weir.engine.runtime.subscription.CheckpointedStreamIntake;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;

/**
 * Reads the manifest of format 1, which has the state of a query's steps by their places in its stored plan. It gives them their ids, marks
 * the {@link OutdatedLabelStepMarker}, and works out how long windows keep their former edges. Backlogs and journals become logs.
 */
public final class V1CheckpointManifestReader {
    private final List<byte[]> sections;
    private final StateReader in;
    private final V1BacklogMigration backlogs;
    private final List<SavedGraphNode> nodes = new ArrayList<>();

    /** For each task thread, a time that no row which its queries have taken is later than. */
    private final Map<Long, Long> latestRows = new HashMap<>();

    private V1CheckpointManifestReader(CheckpointFiles.StoredCheckpoint file, CheckpointAttachedFiles attachments) {
        backlogs = new V1BacklogMigration(attachments);
        sections = file.sections();
        in = new StateReader(sections.get(1), file.version());
    }

    public static Checkpoint read(
            CheckpointFiles.StoredCheckpoint file, StoredCatalog stored, CheckpointAttachedFiles attachments) {
        var reader = new V1CheckpointManifestReader(file, attachments);
        var streams = new CheckpointedLiveStreams(
                reader.in.readList(reader::readPublisher), ImmutableStateBytes.NONE, List.of());
        List<CheckpointedQuery> queries =
                stored.queries().stream().map(reader::readQuery).toList();
        V1JournalMigration.convert(attachments);
        return new Checkpoint(
                stored.catalog(), queries.stream().map(reader::withFormerEdges).toList(), streams);
    }

    private CheckpointedStreamIntake readPublisher() {
        return new CheckpointedStreamIntake(
                in.readString(), in.readString(), in.readLong(), readSection(), ImmutableStateBytes.NONE, null);
    }

    private CheckpointedQuery readQuery(StoredCatalog.StoredPlan stored) {
        PlannedQuery query = stored.query()
                .withPlan(OutdatedLabelStepMarker.marked(stored.query().plan()));
        long id = in.readLong();
        boolean listed = in.readBoolean();
        Query.State state = Query.State.valueOf(in.readString());
        String reason = in.readString();
        CheckpointedPendingResults outputs = backlogs.outputs(readSection(), in.readList(in::readString));
        long thread = in.readLong();
        List<SavedGraphNode> own = in.readList(this::readNode);
        List<Plan> steps = query.plan().steps().subList(0, own.size());
        for (int index = 0; index < own.size(); index++) {
            if (steps.get(index).is(Scan.KIND) && !Scan.of(steps.get(index)).table()) {
                latestRows.merge(
                        thread,
                        latestRow(
                                Scan.of(steps.get(index)),
                                own.get(index).watermark(),
                                query.environment().clock()),
                        Math::max);
            }
        }
        return new CheckpointedQuery(
                id,
                new StoredCatalog.StoredPlan(query, stored.queryDefinition()),
                listed,
                state,
                reason,
                outputs,
                thread,
                byIds(query.plan(), steps, own));
    }

    /** @param nodes one for each of some steps of a plan */
    static SavedQueryGraphState byIds(Plan plan, List<Plan> steps, List<SavedGraphNode> nodes) {
        Map<Plan, StepId> ids = StepId.ofSteps(plan);
        var named = new LinkedHashMap<StepId, SavedGraphNode>();
        for (int index = 0; index < steps.size(); index++) {
            named.put(requireNonNull(ids.get(steps.get(index))), nodes.get(index));
        }
        return new SavedQueryGraphState(named);
    }

    /** One that queries share was written where it was first met. */
    private SavedGraphNode readNode() {
        int number = in.readInt();
        if (number == nodes.size()) {
            long told = in.readLong();
            long watermark = in.readLong();
            SavedOperatorState state = in.readBoolean() ? new SavedOperatorState(readSection(), in.readInt()) : null;
            CheckpointedStreamSubscription subscription = in.readBoolean() ? readSubscription() : null;
            nodes.add(new SavedGraphNode(told, watermark, state, subscription == null ? null : () -> subscription));
        }
        return nodes.get(number);
    }

    private CheckpointedStreamSubscription readSubscription() {
        return backlogs.subscription(
                in.readString(), in.readLong(), readSection(), readSection(), in.readList(in::readString));
    }

    private ImmutableStateBytes readSection() {
        return new ImmutableStateBytes(sections.get(in.readInt()));
    }

    /** The watermark says nothing of a partition that is ahead of the others, or of a stream that has ended. The clock bounds those. */
    private static long latestRow(Scan stream, long watermark, Clock clock) {
        long soon = clock.millis() + Duration.ofDays(1).toMillis();
        if (watermark == EventTime.END) {
            return soon;
        }
        long latest = EventTime.plus(watermark, Objects.requireNonNullElse(stream.slack(), 0L));
        return stream.isPartitioned() ? Math.max(latest, soon) : latest;
    }

    /** They last for every window that may hold a row. The queries of a thread share steps, and so must agree. */
    private CheckpointedQuery withFormerEdges(CheckpointedQuery query) {
        long until = query.nodes().isEmpty()
                ? EventTime.BEGINNING
                : latestRows.getOrDefault(query.taskThread(), EventTime.BEGINNING);
        return new CheckpointedQuery(
                query.id(),
                query.storedPlan().withFormerEdgesUntil(until),
                query.listed(),
                query.state(),
                query.reason(),
                query.outputs(),
                query.taskThread(),
                query.nodes());
    }
}
