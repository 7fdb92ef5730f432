package weir.flink.task;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.StageTask;
import weir.api.cluster.TaskFactory;

/** Hosts one stage: a worker for each key group that Flink gives this task. Messages for later stages pass through. */
public final class StageOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]> {
    /** The accumulator that has the messages of each task's latest commit once more. */
    public static final String COMMIT_LETTERS = "letters of the latest commit";

    static final long FLUSH_MILLIS = 20;

    private static final long serialVersionUID = 1;

    private final TaskConfiguration configuration;
    private final int stage;
    private transient @Nullable RunningStage runningStage;

    /** All that exists only once the operator has reached its task. */
    private static final class RunningStage {
        final Map<Integer, byte[]> restored = new HashMap<>();
        final Set<Integer> committed = new HashSet<>();
        final Map<Integer, StageTask> workers = new TreeMap<>();
        final NavigableMap<Long, List<Runnable>> commits = new TreeMap<>();
        final TaskMetrics metrics = new TaskMetrics();
        final ListAccumulator<byte[]> commitMessages = new ListAccumulator<>();
        boolean committing;
        boolean holdsEngine;
    }

    public StageOperator(TaskConfiguration configuration, int stage) {
        this.configuration = configuration;
        this.stage = stage;
    }

    /** Raw state goes straight to the checkpoint, where managed state would keep a second copy on the heap. */
    @Override
    protected boolean isUsingCustomRawKeyedState() {
        return true;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws IOException {
        runningStage = new RunningStage();
        for (KeyGroupStatePartitionStreamProvider group : context.getRawKeyedStateInputs()) {
            var in = new DataInputStream(group.getStream());
            if (in.readUTF().equals(configuration.settled())) {
                runningStage.committed.add(group.getKeyGroupId());
            }
            var state = new byte[in.readInt()];
            in.readFully(state);
            runningStage.restored.put(group.getKeyGroupId(), state);
        }
    }

    @Override
    public void open() {
        RunningStage own = runningStage();
        ClusterPlanner planner = JobEngineRegistry.acquire(configuration.job());
        own.holdsEngine = true;
        MessageChannel channel = configuration.postTo(message -> {
            if (own.committing) {
                own.commitMessages.add(message);
            }
            output.collect(new StreamRecord<>(message));
        });
        getRuntimeContext().addAccumulator(COMMIT_LETTERS, own.commitMessages);
        TaskConfiguration.guarded(() -> {
            TaskFactory factory = planner.open(configuration.blueprint());
            for (int shard : ((CheckpointableKeyedStateBackend<?>) getKeyedStateBackend()).getKeyGroupRange()) {
                own.workers.put(
                        shard,
                        factory.worker(
                                stage, shard, own.restored.remove(shard), own.committed.contains(shard), channel));
            }
        });
        own.metrics.publish(getMetricGroup(), getRuntimeContext(), "stage " + stage);
        var unused = getProcessingTimeService().scheduleWithFixedDelay(now -> flush(), FLUSH_MILLIS, FLUSH_MILLIS);
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) {
        byte[] message = record.getValue();
        if (AddressedMessage.stage(message) == stage) {
            TaskConfiguration.guarded(
                    () -> requireNonNull(runningStage().workers.get(AddressedMessage.shard(message)))
                            .receive(AddressedMessage.message(message)));
        } else {
            output.collect(record);
        }
    }

    private void flush() {
        runningStage().workers.values().forEach(ClusterTask::flush);
        runningStage().metrics.note(runningStage().workers.values());
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        KeyedStateCheckpointOutputStream groups = context.getRawKeyedOperatorStateOutput();
        var out = new DataOutputStream(groups);
        for (Map.Entry<Integer, StageTask> worker : runningStage().workers.entrySet()) {
            byte[] state = worker.getValue().save();
            groups.startNewKeyGroup(worker.getKey());
            out.writeUTF(configuration.job());
            out.writeInt(state.length);
            out.write(state);
        }
        groups.close();
        runningStage()
                .commits
                .put(
                        context.getCheckpointId(),
                        runningStage().workers.values().stream()
                                .map(StageTask::commit)
                                .toList());
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        NavigableMap<Long, List<Runnable>> due = runningStage().commits.headMap(checkpoint, true);
        if (!due.isEmpty()) {
            runningStage().commitMessages.resetLocal();
            runningStage().committing = true;
            due.lastEntry().getValue().forEach(TaskConfiguration::guarded);
            runningStage().committing = false;
            due.clear();
        }
    }

    @Override
    public void finish() {
        runningStage().workers.values().forEach(StageTask::finish);
        runningStage().metrics.note(runningStage().workers.values());
    }

    @Override
    public void close() throws Exception {
        RunningStage own = runningStage;
        try {
            if (own != null) {
                IOUtils.closeAll(own.workers.values());
            }
        } finally {
            if (own != null && own.holdsEngine) {
                JobEngineRegistry.release(configuration.job());
            }
            super.close();
        }
    }

    private RunningStage runningStage() {
        return requireNonNull(runningStage);
    }
}
