package weir.benchmark;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPEventService;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Esper, fed ready-made beans through an event sender, with a subscriber in place of a listener, no locks and no timer.
 * Windows are contexts, which keep no events, and the clock moves only where a window may end.
 */
public final class EsperContender implements Contender {
    private static final String MINUTES = "create context EachMinute start @now end after 1 minute;";

    /** An event, as a bean. */
    public record Report(long getTs, String getVehicle, String getLine, double getSpeed, long getCard) {}

    /** A row of the table, as a bean. */
    public record Listing(String getVehicle, String getDepot) {}

    /** Esper calls the method that is named for the query. */
    public static final class Subscriber {
        private final Digest results;

        Subscriber(Digest results) {
            this.results = results;
        }

        public void q1(long time, String vehicle, double speed) {
            results.add(time, vehicle, Double.doubleToRawLongBits(speed));
        }

        public void q2(long end, String vehicle, long count, double mean) {
            results.add(end, vehicle, count, mean);
        }

        public void q3(long end, String line, long count, double mean, double top) {
            results.add(end, line, count + Double.doubleToRawLongBits(top), mean);
        }

        public void q4(long end, String depot, long count) {
            results.add(end, depot, count);
        }

        public void q5(long later, String vehicle, long earlier) {
            results.add(later, vehicle, earlier);
        }
    }

    private final Configuration configuration = new Configuration();
    private final List<Events.Vehicle> fleet;
    private final List<Report[]> panes;
    private final EPRuntime runtime;

    EsperContender(Events events) {
        fleet = events.fleet;
        panes = events.cut(
                Events.PANE,
                (from, to) -> IntStream.range(from, to)
                        .mapToObj(event -> new Report(
                                events.times[event],
                                events.vehicles[event],
                                events.lines[event],
                                events.speeds[event],
                                events.cards[event]))
                        .toArray(Report[]::new));
        configuration.getCommon().addEventType(Report.class);
        configuration.getCommon().addEventType(Listing.class);
        configuration.getCompiler().getByteCode().setAllowSubscriber(true);
        configuration.getRuntime().getExecution().setDisableLocking(true);
        var threading = configuration.getRuntime().getThreading();
        threading.setInternalTimerEnabled(false);
        threading.setListenerDispatchPreserveOrder(false);
        threading.setInsertIntoDispatchPreserveOrder(false);
        runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
    }

    private static String query(Workload workload) {
        return switch (workload) {
            case Q1 -> "select ts, vehicle, speed from Report(speed > 30)";
            case Q2 -> MINUTES + """
                    context EachMinute select context.endTime, vehicle, count(*), avg(speed)
                    from Report group by vehicle output snapshot when terminated""";
            case Q3 -> """
                    create context EachPane start @now end after 10 seconds;
                    context EachPane insert into Pane
                    select context.endTime as ts, line, count(*) as n, sum(speed) as total, max(speed) as top
                    from Report group by line output snapshot when terminated;
                    select max(ts), line, sum(n), sum(total) / sum(n), max(top)
                    from Pane#groupwin(line)#length(6) group by line""";
            case Q4 -> MINUTES + """
                    create table Fleet (vehicle string primary key, depot string);
                    insert into Fleet select vehicle, depot from Listing;
                    context EachMinute select context.endTime, Fleet[vehicle].depot, count(*)
                    from Report group by Fleet[vehicle].depot output snapshot when terminated""";
            case Q5 -> MINUTES + """
                    context EachMinute select b.ts, b.vehicle, a.ts
                    from Report as b unidirectional, Report#keepall as a where a.card = b.card and a.ts < b.ts""";
            case Q6 -> throw new IllegalArgumentException("Esper has neither labels nor metrics");
        };
    }

    @Override
    public Pass prepare(Workload workload, Digest results) throws EPCompileException, EPDeployException {
        runtime.initialize();
        EPEventService service = runtime.getEventService();
        service.advanceTime(0);
        var compiled = EPCompilerProvider.getCompiler().compile(query(workload), new CompilerArguments(configuration));
        var statements = runtime.getDeploymentService().deploy(compiled).getStatements();
        statements[statements.length - 1].setSubscriber(
                new Subscriber(results), workload.name().toLowerCase(Locale.ROOT));
        fleet.forEach(vehicle -> service.sendEventBean(new Listing(vehicle.name(), vehicle.depot()), "Listing"));
        return new Pass(() -> feed(service), runtime.getDeploymentService()::undeployAll);
    }

    private void feed(EPEventService service) {
        EventSender sender = service.getEventSender("Report");
        for (Report[] pane : panes) {
            for (Report report : pane) {
                sender.sendEvent(report);
            }
            service.advanceTime(service.getCurrentTime() + Events.PANE);
        }
    }

    @Override
    public void close() {
        runtime.destroy();
    }
}
