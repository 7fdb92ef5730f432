package weir.api.live;

import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.problem.RunException;

/** Work that needs a connection. After a failure it is run again from the start, so it reconnects if it must. */
@ConsumerType
@FunctionalInterface
public interface Attempt {
    /**
     * @throws IOException if it may succeed later. Users see the message
     * @throws RunException if it never will
     */
    void run() throws IOException, InterruptedException;
}
