package weir.engine.cluster.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Job;
import weir.api.operator.Loss;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.cluster.layout.ClusterPlacedPlan;
import weir.engine.cluster.layout.ClusterStepLocation;
import weir.engine.planner.plan.PlanPrinter;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.store.ChecksummedSections;

/** A query that runs elsewhere, and whose results, warnings and losses come back to it in messages. */
final class DistributedQuery implements ClusterQuery {
    private final RunningQuery query;
    private final PlannedQuery planned;
    private final ClusterQueryLayout queryLayout;
    private final ClusterPlacedPlan layout;
    private final int shards;

    /** For each table and stream, what each of its readers took in. */
    private final Map<String, SortedMap<Integer, Job.Intake>> intakes = new LinkedHashMap<>();

    DistributedQuery(RunningQuery query, ClusterQueryLayout queryLayout) {
        this.query = query;
        this.queryLayout = queryLayout;
        planned = query.planned();
        layout = queryLayout.layout();
        shards = queryLayout.saved().plan().shards();
    }

    ClusterQuery resumed(int position, String savedPlan) {
        return new DistributedQuery(query, queryLayout.resumed(position, savedPlan));
    }

    @Override
    public String explain() {
        return PlanPrinter.of(List.of(planned.withPlan(layout.plan())), step -> layout.inWords(step, shards));
    }

    @Override
    public int stages() {
        return layout.stages();
    }

    @Override
    public String fingerprint() {
        return queryLayout.saved().plan().fingerprint();
    }

    @Override
    public String savedPlan() {
        return queryLayout.saved().toText();
    }

    @Override
    public String stageId(int stage) {
        return queryLayout.saved().stageIds().get(stage);
    }

    @Override
    public long checkpointInterval() {
        return planned.environment()
                .settings()
                .duration(EngineSettings.CHECKPOINT_INTERVAL)
                .length();
    }

    @Override
    public byte[] blueprint() {
        var tables = new TreeMap<String, List<byte[]>>();
        scans().stream().filter(Scan::table).forEach(table -> tables.put(table.name(), read(table)));
        return SerializedJobPlan.of(planned, query.environment(), queryLayout, tables)
                .toBytes();
    }

    private List<Scan> scans() {
        return planned.withPlan(layout.plan()).scans();
    }

    private List<byte[]> read(Scan table) {
        try (SourceIntake orderedInput = SourceIntake.of(table, query.environment())) {
            orderedInput.open(() -> {});
            var batches = new ArrayList<byte[]>();
            for (boolean more = true; more; ) {
                IntakeBatch inputBatch = orderedInput.next();
                batches.add(ChecksummedSections.bytesOf(out -> IntakeBatchCodec.write(out, inputBatch)));
                more = inputBatch.watermark() != EventTime.END;
            }
            note(0, orderedInput.reading().report(OptionalDouble.empty()));
            return batches;
        } catch (IOException failure) {
            throw FailureMessages.explain(failure, "reading " + table.name());
        }
    }

    @Override
    public List<byte[]> readers() {
        var states = new ArrayList<byte[]>();
        for (ClusterStepLocation location : layout.readers()) {
            List<byte[]> portions = scans().stream()
                    .filter(scan -> scan.name().equals(location.stream()))
                    .flatMap(scan -> new ClusterCompatibility(query).portions(scan, shards).stream())
                    .toList();
            if (portions.isEmpty()) {
                states.add(StreamReaderTask.firstState(location, new ClusterTaskAssignment(0, 1, null)));
            }
            for (int number = 0; number < portions.size(); number++) {
                states.add(StreamReaderTask.firstState(
                        location, new ClusterTaskAssignment(number, portions.size(), portions.get(number))));
            }
        }
        return states;
    }

    @Override
    public boolean receive(byte[] bytes) {
        var unused = query.begin();
        ExchangeMessage exchangeMessage = ExchangeMessage.of(bytes);
        if (exchangeMessage instanceof ExchangeMessage.RowsMessage results) {
            query.take(results.rows());
            query.idle(false);
        } else if (exchangeMessage instanceof ExchangeMessage.WarningMessage warning) {
            // As a topic of its own it is told once, however many shards and queries have it to say.
            planned.environment().warnings().warn(warning.message(), warning.message());
        } else if (exchangeMessage instanceof ExchangeMessage.IntakeMessage report) {
            note(report.reader(), report.intake());
        }
        return query.isWanted();
    }

    private void note(int reader, Job.Intake intake) {
        intakes.computeIfAbsent(intake.name(), first -> new TreeMap<>()).put(reader, intake);
    }

    private static Job.Intake sum(Job.Intake one, Job.Intake other) {
        var tallies = new EnumMap<Loss.Reason, Job.Tally>(Loss.Reason.class);
        Stream.concat(one.losses().stream(), other.losses().stream())
                .forEach(tally -> tallies.merge(
                        tally.first().reason(),
                        tally,
                        (known, more) -> new Job.Tally(known.count() + more.count(), known.first())));
        return new Job.Intake(
                one.name(),
                false,
                "",
                one.read() + other.read(),
                one.progress(),
                List.copyOf(tallies.values()),
                List.of());
    }

    @Override
    public void end(@Nullable RunException failure) {
        var unused = query.begin();
        if (failure == null) {
            query.settle(true, "");
        } else {
            query.fail(failure);
        }
    }

    @Override
    public List<Job.Intake> intakes() {
        return intakes.values().stream()
                .map(readers ->
                        readers.values().stream().reduce(DistributedQuery::sum).orElseThrow())
                .toList();
    }
}
