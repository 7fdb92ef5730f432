package weir.engine.runtime.context;

import java.util.List;
import weir.api.engine.Job;
import weir.api.engine.Query;

/** What a session has at the moment. Any thread may ask. */
public interface RunningSessionView {
    /** That of no session. */
    RunningSessionView NOBODY = new RunningSessionView() {
        @Override
        public List<Query> queries() {
            return List.of();
        }

        @Override
        public List<Job.Intake> intakes() {
            return List.of();
        }
    };

    List<Query> queries();

    List<Job.Intake> intakes();

    /** The columns by which a stream's declarations tell its senders apart. */
    default List<String> leafColumns(String stream) {
        return List.of();
    }
}
