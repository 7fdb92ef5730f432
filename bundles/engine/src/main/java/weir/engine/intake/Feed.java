package weir.engine.intake;

import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalDouble;
import weir.api.algebra.Scan;
import weir.api.time.EventTime;
import weir.engine.plugins.Environment;

/** The rows and losses of one stream or table, in the order in which the graph takes them. One thread reads it. */
public interface Feed extends Closeable {
    static Feed of(Scan scan, Environment environment) {
        var reading = new Reading(scan, environment);
        boolean sorted = scan.timeColumn() != null && scan.slack() == null;
        return sorted ? new SortedFeed(scan, reading, environment) : new DirectFeed(scan, reading, environment);
    }

    Reading reading();

    /** The next delivery, which may be empty. The last has the watermark {@link EventTime#END}. */
    Delivery next() throws IOException;

    /** The share of its work that is done. Any thread may ask. */
    OptionalDouble progress();

    /** An estimate of the heap that grows with its keys, in bytes. */
    long footprint();
}
