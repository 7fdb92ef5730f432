package weir.api.engine;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.io.Endpoint;

/** The endpoint of a source that is opened for a query. It tells of that query's session, and on a cluster of none. Any thread may ask. */
@ProviderType
public interface SessionAwareEndpoint extends Endpoint {
    /** As {@link Session#queries}. */
    List<Query> queries();

    /** As {@link Session#intakes}. */
    List<Job.Intake> intakes();
}
