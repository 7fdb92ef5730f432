package weir.benchmark.engines;

import static java.util.Objects.requireNonNull;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.internal.context.util.ByteArrayProvidingClassLoader;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.DeploymentOptions;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPEventService;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.VehicleSpeedFilter;
import weir.benchmark.workload.Workload;

/**
 * Esper, fed ready-made beans through an event sender, with a subscriber in place of a listener, no locks and no timer.
 * Windows are contexts, which keep no events, and the clock moves only where a window may begin or end.
 */
public final class EsperBenchmarkDriver implements BenchmarkEngineDriver {
    /** An event, as a bean. */
    public record EventBean(long getTs, String getVehicle, String getLine, double getSpeed, long getCard) {}

    /** A row of the table, as a bean. */
    public record VehicleBean(String getVehicle, String getDepot) {}

    /** Esper calls the method that is named for the query's form. */
    public static final class Subscriber {
        private final ResultDigest results;
        private final Map<String, double[]> tops = new HashMap<>();

        Subscriber(ResultDigest results) {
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

        public void mean(String key, double mean, double unusedSpeed) {
            results.add(0, key, 0, mean);
        }

        /** Esper gives a row for each event, and this is its cheapest way to keep only the changes. */
        public void maximum(String vehicle, double top) {
            double[] before = tops.computeIfAbsent(vehicle, first -> new double[] {Double.NaN});
            if (top != before[0]) {
                before[0] = top;
                results.add(0, vehicle, Double.doubleToRawLongBits(top));
            }
        }
    }

    private final Configuration configuration = new Configuration();
    private final Map<String, EPCompiled> modules = new HashMap<>();

    /** Each deployment gets the classes that it had in the last pass, so that the JIT compiler's work lasts. */
    private final Map<String, ClassLoader> loaders = new HashMap<>();

    private final EPRuntime runtime;
    private final IntConsumer pace;

    EsperBenchmarkDriver(IntConsumer pace) {
        this.pace = pace;
        configuration.getCommon().addEventType("Report", EventBean.class);
        configuration.getCommon().addEventType("SlowReport", EventBean.class);
        configuration.getCommon().addEventType("Listing", VehicleBean.class);
        configuration.getCompiler().getByteCode().setAllowSubscriber(true);
        configuration.getRuntime().getExecution().setDisableLocking(true);
        var threading = configuration.getRuntime().getThreading();
        threading.setInternalTimerEnabled(false);
        threading.setListenerDispatchPreserveOrder(false);
        threading.setInsertIntoDispatchPreserveOrder(false);
        runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
    }

    private static String context(Workload workload) {
        return workload == Workload.DISORDER
                ? "@public create context Slide initiated @now and pattern [every timer:interval(1 minute)] terminated after %d msec"
                        .formatted(GeneratedVehicleEvents.MINUTE + workload.slack())
                : "@public create context Slide start @now end after %d msec".formatted(workload.slide());
    }

    private static String query(Workload workload) {
        return switch (workload) {
            case Q1 -> "select ts, vehicle, speed from Report(speed > 30)";
            case Q2, KEYS -> """
                    context Slide select context.endTime, vehicle, count(*), avg(speed)
                    from Report group by vehicle output snapshot when terminated""";
            case Q3, SLIDES -> """
                    context Slide insert into Pane
                    select context.endTime as ts, line, count(*) as n, sum(speed) as total, max(speed) as top
                    from Report group by line output snapshot when terminated;
                    select max(ts), line, sum(n), sum(total) / sum(n), max(top)
                    from Pane#groupwin(line)#length(%d) group by line""".formatted(workload.range() / workload.slide());
            case Q4 -> """
                    create table Fleet (vehicle string primary key, depot string);
                    insert into Fleet select vehicle, depot from Listing;
                    context Slide select context.endTime, Fleet[vehicle].depot, count(*)
                    from Report group by Fleet[vehicle].depot output snapshot when terminated""";
            case Q5 -> """
                    context Slide select b.ts, b.vehicle, a.ts
                    from Report as b unidirectional, Report#keepall as a where a.card = b.card and a.ts < b.ts""";
            case Q6 -> throw new IllegalArgumentException("Esper has neither labels nor metrics");
            case DISORDER -> """
                    context Slide select context.startTime + 60000, vehicle, count(*), avg(speed)
                    from Report(ts in [context.startTime : context.startTime + 60000))
                    group by vehicle output snapshot when terminated""";
            case FILTERS -> """
                    context Slide select context.endTime, ?:name:string, count(*), avg(speed)
                    from Report(line = ?:line:string, speed > ?:above:double) output snapshot when terminated""";
            case BRIEF -> """
                    context Slide select context.endTime, line, count(*), avg(speed), max(speed)
                    from Report group by line output snapshot when terminated""";
            // With a plain column, Esper gives a row only for the group of the event, and one window can serve all.
            case MEAN -> "select vehicle, avg(speed), speed from Report#ext_timed(ts, 5 min) group by vehicle";
            case MAXIMUM ->
                "select vehicle, max(speed) from Report#groupwin(vehicle)#ext_timed(ts, 5 min) group by vehicle";
            case LAST_ROWS ->
                "select vehicle, avg(speed), speed from Report#groupwin(vehicle)#length(%d) group by vehicle"
                        .formatted(Workload.ROWS_BY_KEY);
            case LATEST -> "select line, avg(speed), speed from Report#unique(vehicle) group by line";
            case BAND -> """
                    select b.ts, b.vehicle, a.ts from SlowReport as b unidirectional, Report#ext_timed(ts, 4001 msec) as a
                    where a.vehicle = b.vehicle and b.ts - a.ts <= 4000""";
        };
    }

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) {
        long tick = workload.slack() > 0 ? workload.slack() : workload.slide();
        List<EventBean[]> ticks = events.cut(
                tick,
                (from, to) -> IntStream.range(from, to)
                        .mapToObj(event -> new EventBean(
                                events.times[event],
                                events.vehicles[event],
                                events.lines[event],
                                events.speeds[event],
                                events.cards[event]))
                        .toArray(EventBean[]::new));
        return results -> {
            runtime.initialize();
            EPEventService service = runtime.getEventService();
            service.advanceTime(0);
            deploy(workload, new Subscriber(results));
            events.fleet.forEach(
                    vehicle -> service.sendEventBean(new VehicleBean(vehicle.name(), vehicle.depot()), "Listing"));
            long start = System.nanoTime();
            feed(workload, service, ticks, tick);
            service.advanceTimeSpan(events.end + workload.slack());
            long elapsed = System.nanoTime() - start;
            runtime.getDeploymentService().undeployAll();
            return elapsed;
        };
    }

    private void deploy(Workload workload, Subscriber subscriber) throws EPCompileException, EPDeployException {
        String method = workload.form().name().toLowerCase(Locale.ROOT);
        if (!workload.isContinuous()) {
            deploy(context(workload), Map.of());
        }
        if (workload == Workload.FILTERS) {
            for (VehicleSpeedFilter filter : VehicleSpeedFilter.all()) {
                deploy(query(workload), Map.of("name", filter.name(), "line", filter.line(), "above", filter.above()))
                        .setSubscriber(subscriber, method);
            }
        } else {
            deploy(query(workload), Map.of()).setSubscriber(subscriber, method);
        }
    }

    /** Gives the module's last statement. */
    private EPStatement deploy(String text, Map<String, Object> parameters)
            throws EPCompileException, EPDeployException {
        if (!modules.containsKey(text)) {
            var arguments = new CompilerArguments(configuration);
            arguments.getPath().add(runtime.getRuntimePath());
            modules.put(text, EPCompilerProvider.getCompiler().compile(text, arguments));
        }
        EPCompiled module = requireNonNull(modules.get(text));
        ClassLoader classes = loaders.computeIfAbsent(
                text + parameters,
                first -> new ByteArrayProvidingClassLoader(
                        module.getClasses(), getClass().getClassLoader()));
        var options = new DeploymentOptions();
        options.setDeploymentClassLoaderOption(context -> classes);
        options.setStatementSubstitutionParameter(statement -> parameters.forEach(statement::setObject));
        EPStatement[] statements =
                runtime.getDeploymentService().deploy(module, options).getStatements();
        return statements[statements.length - 1];
    }

    private void feed(Workload workload, EPEventService service, List<EventBean[]> ticks, long tick) {
        EventSender[] senders = {service.getEventSender("Report"), service.getEventSender("SlowReport")};
        int event = 0;
        long time = 0;
        for (EventBean[] reports : ticks) {
            pace.accept(event);
            service.advanceTime(time);
            for (EventBean report : reports) {
                pace.accept(event++);
                senders[workload.streamOf(report.getSpeed())].sendEvent(report);
            }
            time += tick;
        }
    }

    @Override
    public void close() {
        runtime.destroy();
    }
}
