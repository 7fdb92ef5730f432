package weir.engine.runtime.subscription;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.io.Inlet;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.LiveTableIntake;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.table.LiveTables;
import weir.engine.runtime.load.StreamSheddingState;
import weir.engine.runtime.source.OpenedSourceConnection;

/** The live streams and the refreshed tables of one session. Each lasts as long as any query reads it. */
public final class SharedSources {
    private static final long DRAINING_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long LOOK_MILLIS = 2;

    /** Timestamps are read in the zone, so readers in two zones cannot share. */
    private record SourceKey(Scan scan) {
        static SourceKey of(Scan scan, RuntimeEnvironment environment) {
            return new SourceKey(TimeZoneOverride.stated(scan, environment));
        }
    }

    private final Map<SourceKey, SharedLiveStreamIntake> publishers = new ConcurrentHashMap<>();
    private final Map<SourceKey, TableRefresher> refreshers = new HashMap<>();

    private final LiveTables liveTables = new LiveTables();
    private final Map<Scan, Long> pushedUntil = new HashMap<>();
    private final SessionStreamRowCounts counts = new SessionStreamRowCounts();

    public synchronized StreamSubscription subscription(Scan scan, RuntimeEnvironment environment) {
        var key = SourceKey.of(scan, environment);
        Optional.ofNullable(publishers.get(key))
                .filter(known -> known.isOver() && !environment.looksOn())
                .ifPresent(ended -> handOver(ended, environment.warnings()));
        SharedLiveStreamIntake publisher = environment.looksOn()
                ? Optional.ofNullable(publishers.get(key))
                        .filter(known -> !known.isOver())
                        .orElseThrow(() -> SharedLiveStreamIntake.unread(scan))
                : publishers.compute(
                        key,
                        (same, known) -> known == null || known.isOver()
                                ? new SharedLiveStreamIntake(
                                        scan,
                                        environment,
                                        Objects.requireNonNullElse(pushedUntil.remove(key.scan), EventTime.BEGINNING))
                                : known);
        StreamSubscription subscription = subscription(publisher, environment);
        publisher.attach(subscription);
        return subscription;
    }

    /** That of a finite stream or a table. Only a live table is shared. */
    public SourceIntake finiteIntake(Scan scan, RuntimeEnvironment environment) {
        return scan.isLiveTable()
                ? new LiveTableIntake(liveTables.use(scan, environment))
                : SourceIntake.of(scan, environment);
    }

    public LiveTables liveTables() {
        return liveTables;
    }

    /** One that has yet to be attached. */
    synchronized StreamSubscription subscription(SharedLiveStreamIntake publisher, RuntimeEnvironment environment) {
        var key = SourceKey.of(publisher.scan(), environment);
        publishers.merge(key, publisher, (known, given) -> known.isOver() ? given : known);
        counts.opened(publisher);
        return new StreamSubscription(publisher, environment, closing -> release(key, closing, environment.warnings()));
    }

    /** Has the connection of a stream under any other definition take in no more, and leave its history to the next. Its readers are leaving. */
    public void makeWayFor(Scan stream, QueryPlanningEnvironment environment) {
        var key = new SourceKey(TimeZoneOverride.stated(stream, environment));
        publishers.forEach((other, publisher) -> {
            if (!other.equals(key) && other.scan.name().equalsIgnoreCase(stream.name())) {
                handOver(publisher, environment.warnings());
            }
        });
    }

    private static void handOver(SharedLiveStreamIntake publisher, Warnings warnings) {
        try {
            publisher.handOver();
        } catch (IOException | RuntimeException failure) {
            FailureMessages.warnOfUnclosed(publisher.scan().name(), failure, warnings);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has every source take in no more, before the last checkpoint. */
    public void hangUp(Warnings warnings) throws InterruptedException {
        onEachSource(OpenedSourceConnection::hangUp, warnings);
    }

    /** Has every source take in no more, and gives the queries a moment for what has been taken in, since no checkpoint will hold it. */
    public void drain(Warnings warnings) {
        long deadline = System.nanoTime() + DRAINING_NANOS;
        boolean interrupted = Thread.interrupted();
        try {
            onEachSource(OpenedSourceConnection::stopReceiving, warnings);
            while (System.nanoTime() - deadline < 0
                    && !publishers.values().stream().allMatch(SharedLiveStreamIntake::isDrained)) {
                Thread.sleep(LOOK_MILLIS);
            }
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void onEachSource(SharedLiveStreamIntake.SourceCall call, Warnings warnings) throws InterruptedException {
        for (SharedLiveStreamIntake publisher : publishers.values()) {
            try {
                publisher.onSource(call);
            } catch (IOException | RuntimeException failure) {
                FailureMessages.warnOfUnclosed(publisher.scan().name(), failure, warnings);
            }
        }
    }

    /** The source is closed under the lock, so that its port is free for the next. */
    private synchronized void release(SourceKey key, StreamSubscription subscription, Warnings warnings) {
        SharedLiveStreamIntake publisher = subscription.publisher();
        publisher.detach(subscription);
        if (!subscription.looksOn() && publisher.subscribers().readers() == 0) {
            publishers.remove(key, publisher);
            publisher.pushedUntil().ifPresent(time -> pushedUntil.put(key.scan, time));
            try {
                publisher.close();
            } catch (IOException | RuntimeException failure) {
                FailureMessages.warnOfUnclosed(publisher.scan().name(), failure, warnings);
            } finally {
                counts.closed(publisher);
            }
        }
    }

    /** Has a follower told, on another thread, of a table's rows each time that they are read. It gives what ends that. */
    public synchronized Runnable follow(
            Scan table, long period, RuntimeEnvironment environment, Consumer<Batch> follower) {
        var key = SourceKey.of(table, environment);
        TableRefresher refresher =
                refreshers.computeIfAbsent(key, first -> new TableRefresher(table, period, environment));
        refresher.followers.add(follower);
        if (refresher.followers.size() == 1) {
            refresher.start();
        }
        return () -> unfollow(key, refresher, follower);
    }

    private synchronized void unfollow(SourceKey key, TableRefresher refresher, Consumer<Batch> follower) {
        if (refresher.followers.remove(follower) && refresher.followers.isEmpty()) {
            refreshers.remove(key);
            refresher.stop();
        }
    }

    /** Has running queries change their plans. A stream that gains a shedder sheds no row until all of them have. */
    public <T> T whilePlansChange(Supplier<T> change) {
        List<StreamSheddingState> loads =
                publishers.values().stream().map(SharedLiveStreamIntake::load).toList();
        loads.forEach(StreamSheddingState::hold);
        try {
            return change.get();
        } finally {
            loads.forEach(StreamSheddingState::release);
        }
    }

    /** For each live stream that has been read, the counts of all its connections. */
    public List<Job.Intake> intakes() {
        return counts.report();
    }

    SessionStreamRowCounts counts() {
        return counts;
    }

    public Optional<Inlet> inlet(String stream) {
        return publishers.values().stream()
                .filter(publisher -> publisher.scan().name().equalsIgnoreCase(stream))
                .flatMap(publisher -> publisher.source().inlet().stream())
                .findFirst();
    }

    public static void warnOfOldRows(Scan table, RunException cause, Warnings warnings) {
        warnings.warn(
                "refreshes of " + table.name(),
                table.name() + " keeps its old rows, since its refresh failed: " + cause.getMessage());
    }
}
