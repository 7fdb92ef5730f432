package weir.flink.task;

import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import weir.api.problem.RunException;

/** The one task that all queries of a job pass, so it can tell whether state is the whole job's, and when all of them have ended. */
public final class JobOutputOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]> {
    private static final long serialVersionUID = 1;

    private final String fingerprint;

    /** @param fingerprint that of all the job's queries */
    public JobOutputOperator(String fingerprint) {
        this.fingerprint = fingerprint;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        ListState<String> saved =
                context.getOperatorStateStore().getListState(new ListStateDescriptor<>("fingerprint", Types.STRING));
        for (String earlier : saved.get()) {
            if (!earlier.equals(fingerprint)) {
                throw new SuppressRestartsException(new RunException(
                        "the saved state is that of other queries, or of another time zone; put those back, or start anew."
                                + " For a savepoint of version 1.0, try --set plan_as=1.0"));
            }
        }
        saved.update(List.of(fingerprint));
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) {
        output.collect(record);
    }

    /** Flink does not call it in a job that is stopped with a savepoint. */
    @Override
    public void finish() {
        output.collect(new StreamRecord<>(AddressedMessage.last()));
    }
}
