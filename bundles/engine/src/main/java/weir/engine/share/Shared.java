package weir.engine.share;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.held.Row;
import weir.api.io.Inlet;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.engine.expression.StatedZone;
import weir.engine.load.StreamLoad;
import weir.engine.plugins.Environment;
import weir.engine.plugins.Failures;

/** The live streams and the refreshed tables of one session. Each lasts as long as any query reads it. */
public final class Shared {
    /** Timestamps are read in the zone, so readers in two zones cannot share. */
    private record Key(Scan scan) {
        static Key of(Scan scan, Environment environment) {
            return new Key(StatedZone.stated(scan, environment));
        }
    }

    private final Map<Key, Hub> hubs = new ConcurrentHashMap<>();
    private final Map<Key, Refresher> refreshers = new HashMap<>();

    private final Map<Scan, Long> pushedUntil = new HashMap<>();

    public synchronized Tap tap(Scan scan, Environment environment) {
        var key = Key.of(scan, environment);
        Hub hub = environment.looksOn()
                ? Optional.ofNullable(hubs.get(key))
                        .filter(known -> !known.isOver())
                        .orElseThrow(() -> Hub.unread(scan))
                : hubs.compute(
                        key,
                        (same, known) -> known == null || known.isOver()
                                ? new Hub(
                                        scan,
                                        environment,
                                        Objects.requireNonNullElse(pushedUntil.remove(key.scan), EventTime.BEGINNING))
                                : known);
        Tap tap = tap(hub, environment);
        hub.attach(tap);
        return tap;
    }

    /** One that has yet to be attached. */
    synchronized Tap tap(Hub hub, Environment environment) {
        var key = Key.of(hub.scan(), environment);
        hubs.merge(key, hub, (known, given) -> known.isOver() ? given : known);
        return new Tap(hub, environment, closing -> release(key, closing, environment.warnings()));
    }

    /** Has every source take in no more, before the last checkpoint. */
    public void hangUp(Warnings warnings) throws InterruptedException {
        for (Hub hub : hubs.values()) {
            try {
                hub.hangUp();
            } catch (IOException | RuntimeException failure) {
                Failures.warnOfUnclosed(hub.scan().name(), failure, warnings);
            }
        }
    }

    /** The source is closed under the lock, so that its port is free for the next. */
    private synchronized void release(Key key, Tap tap, Warnings warnings) {
        Hub hub = tap.hub();
        hub.detach(tap);
        if (!tap.looksOn() && hub.readers() == 0) {
            hubs.remove(key, hub);
            hub.pushedUntil().ifPresent(time -> pushedUntil.put(key.scan, time));
            try {
                hub.close();
            } catch (IOException | RuntimeException failure) {
                Failures.warnOfUnclosed(hub.scan().name(), failure, warnings);
            }
        }
    }

    /** Has a follower told, on another thread, of a table's rows each time that they are read. It gives what ends that. */
    public synchronized Runnable follow(Scan table, long period, Environment environment, Consumer<Batch> follower) {
        var key = Key.of(table, environment);
        Refresher refresher = refreshers.computeIfAbsent(key, first -> new Refresher(table, period, environment));
        refresher.followers.add(follower);
        if (refresher.followers.size() == 1) {
            refresher.start();
        }
        return () -> unfollow(key, refresher, follower);
    }

    private synchronized void unfollow(Key key, Refresher refresher, Consumer<Batch> follower) {
        if (refresher.followers.remove(follower) && refresher.followers.isEmpty()) {
            refreshers.remove(key);
            refresher.stop();
        }
    }

    /** Has running queries change their plans. A stream that gains a shedder sheds no row until all of them have. */
    public <T> T whilePlansChange(Supplier<T> change) {
        List<StreamLoad> loads = hubs.values().stream().map(Hub::load).toList();
        loads.forEach(StreamLoad::hold);
        try {
            return change.get();
        } finally {
            loads.forEach(StreamLoad::release);
        }
    }

    public List<Job.Intake> intakes() {
        return hubs.values().stream()
                .map(hub -> hub.feed().reading().report(hub.feed().progress()))
                .toList();
    }

    public Optional<Inlet> inlet(String stream) {
        return hubs.values().stream()
                .filter(hub -> hub.scan().name().equalsIgnoreCase(stream))
                .flatMap(hub -> hub.feed().reading().supply().inlet().stream())
                .findFirst();
    }

    /** In whatever order. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean haveSameRows(Batch one, Batch other) {
        return one == other || (one.size() == other.size() && counted(one).equals(counted(other)));
    }

    public static void warnOfOldRows(Scan table, RunException cause, Warnings warnings) {
        warnings.warn(
                "refreshes of " + table.name(),
                table.name() + " keeps its old rows, since its refresh failed: " + cause.getMessage());
    }

    private static Map<Row, Long> counted(Batch rows) {
        return Row.allOf(rows.columns(), rows.size()).stream()
                .collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
