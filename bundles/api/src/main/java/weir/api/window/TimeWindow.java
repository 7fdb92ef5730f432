package weir.api.window;

import java.time.ZoneId;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Parameters;

/** A stepped window whose edges depend on time alone. */
@ConsumerType
public interface TimeWindow extends WindowKind {
    /**
     * The name of a further argument, a time, that is given for open windows which were stored in format 1. There a slide below a
     * day kept to the zone's offset of 1970, and the stock windows that start by that time still do. Other windows ignore it.
     */
    String FORMER_EDGES_UNTIL = "$former_edges_until";

    /** The edges for the arguments that {@link #bind} gave, with days and months by the calendar of this zone. */
    Slicing slicing(Parameters arguments, ZoneId zone);
}
