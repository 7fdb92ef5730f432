package weir.engine.stats;

import java.util.List;
import weir.api.engine.Job;
import weir.api.engine.Query;

/** What a session has at the moment. Any thread may ask. */
public interface Census {
    List<Query> queries();

    List<Job.Intake> intakes();
}
