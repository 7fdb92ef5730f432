package weir.flink.task;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** Reads the plans that a {@link JobOutputOperator} has kept in a checkpoint or a savepoint, before any job runs. */
public final class SavepointPlanReader {
    private SavepointPlanReader() {}

    /** Empty if it has none, or this process cannot read it. The cluster may still be able to, and else tells why not. */
    public static Optional<String> in(String savepoint) {
        ClassLoader loader = SavepointPlanReader.class.getClassLoader();
        try {
            CompletedCheckpointStorageLocation location =
                    AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(savepoint);
            try (var in = new DataInputStream(
                    new BufferedInputStream(location.getMetadataHandle().openInputStream()))) {
                List<OperatorStateHandle> handles =
                        Checkpoints.loadCheckpointMetadata(in, loader, savepoint).getOperatorStates().stream()
                                .flatMap(operator -> operator.getStates().stream())
                                .flatMap(task -> task.getManagedOperatorState().stream())
                                .filter(handle ->
                                        handle.getStateNameToPartitionOffsets().containsKey(JobOutputOperator.STATE))
                                .toList();
                return read(handles, loader);
            }
        } catch (Exception unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<String> read(List<OperatorStateHandle> handles, ClassLoader loader) throws Exception {
        try (var streams = new CloseableRegistry();
                OperatorStateBackend state = new DefaultOperatorStateBackendBuilder(
                                loader, new ExecutionConfig(), false, handles, streams)
                        .build()) {
            return StreamSupport.stream(JobOutputOperator.plansIn(state).get().spliterator(), false)
                    .findFirst();
        }
    }
}
