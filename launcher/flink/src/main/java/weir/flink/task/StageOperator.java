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
import weir.api.cluster.TaskFactory;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.StageTask;

/** Hosts one stage: a worker for each key group that Flink gives this task. Letters for later stages pass through. */
public final class StageOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]> {
    /** The accumulator that has the letters of each task's latest commit once more. */
    public static final String COMMIT_LETTERS = "letters of the latest commit";

    static final long FLUSH_MILLIS = 20;

    private static final long serialVersionUID = 1;

    private final TaskConfiguration brief;
    private final int stage;
    private transient @Nullable Hosting hosting;

    /** All that exists only once the operator has reached its task. */
    private static final class Hosting {
        final Map<Integer, byte[]> restored = new HashMap<>();
        final Set<Integer> committed = new HashSet<>();
        final Map<Integer, StageTask> workers = new TreeMap<>();
        final NavigableMap<Long, List<Runnable>> commits = new TreeMap<>();
        final TaskMetrics figures = new TaskMetrics();
        final ListAccumulator<byte[]> commitLetters = new ListAccumulator<>();
        boolean committing;
        boolean holdsEngine;
    }

    public StageOperator(TaskConfiguration brief, int stage) {
        this.brief = brief;
        this.stage = stage;
    }

    /** Raw state goes straight to the checkpoint, where managed state would keep a second copy on the heap. */
    @Override
    protected boolean isUsingCustomRawKeyedState() {
        return true;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws IOException {
        hosting = new Hosting();
        for (KeyGroupStatePartitionStreamProvider group : context.getRawKeyedStateInputs()) {
            var in = new DataInputStream(group.getStream());
            if (in.readUTF().equals(brief.settled())) {
                hosting.committed.add(group.getKeyGroupId());
            }
            var state = new byte[in.readInt()];
            in.readFully(state);
            hosting.restored.put(group.getKeyGroupId(), state);
        }
    }

    @Override
    public void open() {
        Hosting own = hosting();
        ClusterPlanner sharder = JobEngines.acquire(brief.job());
        own.holdsEngine = true;
        MessageChannel post = brief.postTo(letter -> {
            if (own.committing) {
                own.commitLetters.add(letter);
            }
            output.collect(new StreamRecord<>(letter));
        });
        getRuntimeContext().addAccumulator(COMMIT_LETTERS, own.commitLetters);
        TaskConfiguration.guarded(() -> {
            TaskFactory blueprint = sharder.open(brief.blueprint());
            for (int shard : ((CheckpointableKeyedStateBackend<?>) getKeyedStateBackend()).getKeyGroupRange()) {
                own.workers.put(
                        shard,
                        blueprint.worker(
                                stage, shard, own.restored.remove(shard), own.committed.contains(shard), post));
            }
        });
        own.figures.publish(getMetricGroup(), getRuntimeContext(), "stage " + stage);
        var unused = getProcessingTimeService().scheduleWithFixedDelay(now -> flush(), FLUSH_MILLIS, FLUSH_MILLIS);
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) {
        byte[] letter = record.getValue();
        if (AddressedMessage.stage(letter) == stage) {
            TaskConfiguration.guarded(() ->
                    requireNonNull(hosting().workers.get(AddressedMessage.shard(letter))).receive(AddressedMessage.parcel(letter)));
        } else {
            output.collect(record);
        }
    }

    private void flush() {
        hosting().workers.values().forEach(ClusterTask::flush);
        hosting().figures.note(hosting().workers.values());
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        KeyedStateCheckpointOutputStream groups = context.getRawKeyedOperatorStateOutput();
        var out = new DataOutputStream(groups);
        for (Map.Entry<Integer, StageTask> worker : hosting().workers.entrySet()) {
            byte[] state = worker.getValue().save();
            groups.startNewKeyGroup(worker.getKey());
            out.writeUTF(brief.job());
            out.writeInt(state.length);
            out.write(state);
        }
        groups.close();
        hosting()
                .commits
                .put(
                        context.getCheckpointId(),
                        hosting().workers.values().stream().map(StageTask::commit).toList());
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        NavigableMap<Long, List<Runnable>> due = hosting().commits.headMap(checkpoint, true);
        if (!due.isEmpty()) {
            hosting().commitLetters.resetLocal();
            hosting().committing = true;
            due.lastEntry().getValue().forEach(TaskConfiguration::guarded);
            hosting().committing = false;
            due.clear();
        }
    }

    @Override
    public void finish() {
        hosting().workers.values().forEach(StageTask::finish);
        hosting().figures.note(hosting().workers.values());
    }

    @Override
    public void close() throws Exception {
        Hosting own = hosting;
        try {
            if (own != null) {
                IOUtils.closeAll(own.workers.values());
            }
        } finally {
            if (own != null && own.holdsEngine) {
                JobEngines.release(brief.job());
            }
            super.close();
        }
    }

    private Hosting hosting() {
        return requireNonNull(hosting);
    }
}
