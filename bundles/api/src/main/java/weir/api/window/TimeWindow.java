package weir.api.window;

import java.time.ZoneId;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Parameters;

/** A stepped window whose edges depend on time alone. */
@ConsumerType
public interface TimeWindow extends WindowKind {
    Slicing slicing(Parameters arguments, ZoneId zone);
}
