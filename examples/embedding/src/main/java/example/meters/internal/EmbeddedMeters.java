package example.meters.internal;

import static java.util.Objects.requireNonNull;

import example.meters.Meters;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Result;
import weir.api.engine.Session;
import weir.api.io.Inlet;

/** Runs the bundle's own script. The properties make its methods commands of any Gogo shell. */
@Component(
        immediate = true,
        property = {"osgi.command.scope=meters", "osgi.command.function=read", "osgi.command.function=next"})
public final class EmbeddedMeters implements Meters {
    private final BlockingQueue<Sum> sums = new LinkedBlockingQueue<>();
    private final Session session;
    private final Inlet readings;

    @Activate
    public EmbeddedMeters(@Reference Engine engine) {
        session = engine.open(Map.of(), System.err::println);
        Job job = session.prepare(requireNonNull(EmbeddedMeters.class.getResource("/streets/hourly.cql")));
        // The engine's thread calls this, so it only hands the result on.
        session.query("hourly").forEach(result -> sums.add(sumOf(result)));
        job.start();
        readings = job.inlet("readings");
    }

    @Deactivate
    void deactivate() {
        session.close();
    }

    @Override
    public void read(String time, String meter, double kwh) throws InterruptedException {
        readings.pushRow(Instant.parse(time), meter, kwh);
    }

    @Override
    public @Nullable Sum next() throws InterruptedException {
        return sums.poll(1, TimeUnit.MINUTES);
    }

    private static Sum sumOf(Result result) {
        return new Sum(
                requireNonNull(result.time("window_start")),
                result.text("street"),
                result.number("kwh"),
                result.label("status"),
                result.number("plausible"));
    }
}
