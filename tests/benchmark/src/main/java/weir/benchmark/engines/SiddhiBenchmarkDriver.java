package weir.benchmark.engines;

import io.siddhi.core.SiddhiAppRuntime;
import io.siddhi.core.SiddhiManager;
import io.siddhi.core.event.Event;
import io.siddhi.core.stream.input.InputHandler;
import io.siddhi.core.stream.output.StreamCallback;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/** Siddhi, fed arrays of ready-made events on the caller's thread. Its tables are indexed. */
final class SiddhiBenchmarkDriver implements BenchmarkEngineDriver {
    private static final long BATCH_MILLISECONDS = 100;

    private static final String DECLARATIONS = """
            define stream Reports (ts long, vehicle string, line string, speed double, card long);
            define stream Listings (vehicle string, depot string);
            define stream Minutes (ts long);
            """;

    private final SiddhiManager siddhi = new SiddhiManager();

    private static Event event(long time, String vehicle, String line, double speed, long card) {
        return new Event(time, new Object[] {time, vehicle, line, speed, card});
    }

    private static String query(Workload workload) {
        return switch (workload) {
            case Q1 -> "from Reports[speed > 30] select ts, vehicle, speed insert into Results;";
            case Q2, KEYS -> """
                    from Reports#window.externalTimeBatch(ts, 1 min, 0)
                    select ts, vehicle, count() as n, avg(speed) as mean group by vehicle insert into Results;""";
            case Q3, SLIDES, BRIEF -> """
                    from Reports#window.externalTimeBatch(ts, %d milliseconds, 0)
                    select ts, line, count() as n, sum(speed) as total, max(speed) as top
                    group by line insert into Panes;
                    partition with (line of Panes) begin
                      from Panes#window.length(%d)
                      select ts, line, sum(n) as n, sum(total) / sum(n) as mean, max(top) as top insert into Results;
                    end;""".formatted(workload.slide(), workload.range() / workload.slide());
            case Q4 -> """
                    @PrimaryKey('vehicle') define table Fleet (vehicle string, depot string);
                    from Listings insert into Fleet;
                    from Reports as r join Fleet as f on f.vehicle == r.vehicle select r.ts, f.depot insert into Placed;
                    from Placed#window.externalTimeBatch(ts, 1 min, 0)
                    select ts, depot, count() as n group by depot insert into Results;""";
            case Q5 -> """
                    @Index('card') define table Seen (ts long, card long, vehicle string);
                    from Minutes delete Seen on true;
                    from Reports select ts, card, vehicle insert into Seen;
                    from Reports as b join Seen as a on a.card == b.card and a.ts < b.ts
                    select b.ts as later, b.vehicle, a.ts as earlier insert into Results;""";
            // Its windows have no slack. With one for the even minutes and one for the odd, each closes a minute late.
            case DISORDER -> """
                    from Reports[ts / 60000 % 2 == 0]#window.externalTimeBatch(ts, 1 min, 0)
                    select ts, vehicle, count() as n, avg(speed) as mean group by vehicle insert into Results;
                    from Reports[ts / 60000 % 2 == 1]#window.externalTimeBatch(ts, 1 min, 0)
                    select ts, vehicle, count() as n, avg(speed) as mean group by vehicle insert into Results;""";
            default -> throw new IllegalArgumentException("Siddhi is not entered for " + workload);
        };
    }

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) {
        var batches = new ArrayList<>(events.cut(
                BATCH_MILLISECONDS,
                (from, to) -> IntStream.range(from, to)
                        .mapToObj(event -> event(
                                events.times[event],
                                events.vehicles[event],
                                events.lines[event],
                                events.speeds[event],
                                events.cards[event]))
                        .toArray(Event[]::new)));
        // Only a later event closes a window. These show in no result.
        batches.add(new Event[] {event(events.end, events.vehicles[0], events.lines[0], 0, -1)});
        if (workload == Workload.DISORDER) {
            batches.add(new Event[] {
                event(events.end + GeneratedVehicleEvents.MINUTE, events.vehicles[0], events.lines[0], 0, -1)
            });
        }
        return results -> {
            SiddhiAppRuntime runtime = deploy(workload, events.fleet, results);
            long start = System.nanoTime();
            feed(runtime, batches);
            long elapsed = System.nanoTime() - start;
            runtime.shutdown();
            return elapsed;
        };
    }

    private SiddhiAppRuntime deploy(Workload workload, List<GeneratedVehicleEvents.Vehicle> fleet, ResultDigest results)
            throws InterruptedException {
        SiddhiAppRuntime runtime = siddhi.createSiddhiAppRuntime(DECLARATIONS + query(workload));
        runtime.addCallback("Results", new StreamCallback() {
            @Override
            public void receive(Event[] rows) {
                for (Event row : rows) {
                    consume(workload, row.getData(), results);
                }
            }
        });
        runtime.start();
        for (GeneratedVehicleEvents.Vehicle vehicle : fleet) {
            runtime.getInputHandler("Listings").send(new Object[] {vehicle.name(), vehicle.depot()});
        }
        return runtime;
    }

    private static void feed(SiddhiAppRuntime runtime, List<Event[]> batches) throws InterruptedException {
        InputHandler reports = runtime.getInputHandler("Reports");
        long minute = 0;
        for (Event[] batch : batches) {
            if (batch[0].getTimestamp() >= minute) {
                runtime.getInputHandler("Minutes").send(new Object[] {minute});
                minute += GeneratedVehicleEvents.MINUTE;
            }
            reports.send(batch);
        }
    }

    private static void consume(Workload workload, Object[] row, ResultDigest results) {
        long time = (Long) row[0];
        var key = (String) row[1];
        switch (workload.form()) {
            case Q1 -> results.add(time, key, Double.doubleToRawLongBits((Double) row[2]));
            case Q2 ->
                results.add(
                        GeneratedVehicleEvents.endAfter(time, GeneratedVehicleEvents.MINUTE),
                        key,
                        (Long) row[2],
                        (Double) row[3]);
            case Q3 ->
                results.add(
                        GeneratedVehicleEvents.endAfter(time, workload.slide()),
                        key,
                        (Long) row[2] + Double.doubleToRawLongBits((Double) row[4]),
                        (Double) row[3]);
            case Q4 ->
                results.add(GeneratedVehicleEvents.endAfter(time, GeneratedVehicleEvents.MINUTE), key, (Long) row[2]);
            default -> results.add(time, key, (Long) row[2]);
        }
    }

    @Override
    public void close() {
        siddhi.shutdown();
    }
}
