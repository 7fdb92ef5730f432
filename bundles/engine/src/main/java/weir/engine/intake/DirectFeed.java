package weir.engine.intake;

import java.io.IOException;
import java.util.OptionalDouble;
import weir.api.algebra.Scan;
import weir.api.time.EventTime;
import weir.engine.plugins.Environment;

/** Delivers rows as they are read: those of a table, of a stream with a SLACK, or of one that is stamped on arrival. */
final class DirectFeed implements Feed {
    private final Scan scan;
    private final Reading reading;
    private final Sequencing sequencing;

    DirectFeed(Scan scan, Reading reading, Environment environment) {
        this.scan = scan;
        this.reading = reading;
        sequencing = new Sequencing(scan, reading, environment.zone());
    }

    @Override
    public Reading reading() {
        return reading;
    }

    @Override
    public Delivery next() throws IOException {
        Screened screened = reading.next();
        if (screened == null) {
            return sequencing.reach(EventTime.END);
        }
        boolean followsClock = scan.timeColumn() == null
                && !scan.finite()
                && screened.rows().isEmpty()
                && screened.rejections().isEmpty();
        return followsClock ? sequencing.reach(reading.screening().stampNow()) : sequencing.sequence(screened);
    }

    @Override
    public OptionalDouble progress() {
        return reading.progress();
    }

    @Override
    public long footprint() {
        return sequencing.footprint();
    }

    @Override
    public void close() throws IOException {
        reading.close();
    }
}
