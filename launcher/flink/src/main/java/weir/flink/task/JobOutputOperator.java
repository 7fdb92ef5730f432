package weir.flink.task;

import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import weir.api.problem.RunException;

/** The one task that all queries of a job pass, so it keeps their plans with the state, and can tell when all of them have ended. */
public final class JobOutputOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]> {

    /** Version 1.0 kept only fingerprints there. */
    static final String STATE = "fingerprint";

    private static final long serialVersionUID = 1;

    private final String plans;
    private final String earlierPlans;

    /**
     * @param plans those of all the job's queries
     * @param earlierPlans those that the submitter found with the state, if it could read that
     */
    public JobOutputOperator(String plans, String earlierPlans) {
        this.plans = plans;
        this.earlierPlans = earlierPlans;
    }

    static ListState<String> plansIn(OperatorStateStore state) throws Exception {
        return state.getListState(new ListStateDescriptor<>(STATE, Types.STRING));
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        ListState<String> saved = plansIn(context.getOperatorStateStore());
        for (String found : saved.get()) {
            if (!found.equals(plans) && !found.equals(earlierPlans)) {
                throw new SuppressRestartsException(
                        new RunException(
                                "the saved state has other plans, which this command could not read; copy it to a folder of this machine that the cluster can reach"));
            }
        }
        saved.update(List.of(plans));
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
