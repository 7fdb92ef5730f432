package weir.api.plugin;

import java.time.Clock;
import java.time.ZoneId;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.problem.Warnings;

/** What the engine gives every plug-in, whatever it is asked to do. */
@ProviderType
public interface Surroundings {
    /** The settings in force for the statement or query at hand. */
    Options settings();

    /** The zone of timestamps without an offset, of calendar windows and of output. */
    ZoneId zone();

    /** The only clock that a plug-in should read. */
    Clock clock();

    Warnings warnings();
}
