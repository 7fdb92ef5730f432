package weir.web.watch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Defined;
import weir.api.engine.Query;
import weir.api.engine.Session;

/**
 * Looks on at a session. A live stream is watched for as long as a query reads it. A finite one is read when somebody asks, and
 * again after a query on it has started.
 */
@Component(service = SessionMonitor.class, immediate = true)
public final class SessionMonitor implements Session.Observer {
    private static final int MOST_WARNINGS = 200;
    private static final long ROUND_SECONDS = 1;

    public record TimedWarning(long time, String message) {}

    private final Session session;
    private final Map<Query, RecentQueryResults> results = new ConcurrentHashMap<>();
    private final StreamMonitorRegistry<OutageTimeline> timelines;
    private final StreamMonitorRegistry<StreamQualityMonitor> qualities;
    private final SessionHealth health = new SessionHealth();
    private final Deque<TimedWarning> warnings = new ArrayDeque<>();
    private final ScheduledExecutorService rounds = Executors.newSingleThreadScheduledExecutor(work -> {
        var thread = new Thread(work, "weir-console");
        thread.setDaemon(true);
        return thread;
    });
    private final List<Query.Subscription> subscriptions = new ArrayList<>();

    @Activate
    public SessionMonitor(@Reference Session session) {
        this.session = session;
        timelines = new StreamMonitorRegistry<>(
                session, Set.of("hierarchy", "completeness"), (stream, earlier) -> new OutageTimeline(session, stream));
        qualities = new StreamMonitorRegistry<>(
                session, Set.of("quality"), (stream, earlier) -> StreamQualityMonitor.of(session, stream, earlier));
    }

    @Activate
    public void open() {
        subscriptions.add(session.observe(this));
        var unused = rounds.scheduleWithFixedDelay(this::goRound, ROUND_SECONDS, ROUND_SECONDS, TimeUnit.SECONDS);
    }

    @Deactivate
    public void close() {
        subscriptions.forEach(Query.Subscription::close);
        rounds.shutdownNow();
        timelines.close();
        qualities.close();
        results.values().forEach(RecentQueryResults::close);
    }

    public Session session() {
        return session;
    }

    /** False while a query has failed, is suspended, or has long waited for a connection. */
    public boolean isHealthy() {
        return health.look(session.queries());
    }

    public RecentQueryResults results(Query query) {
        return results.computeIfAbsent(query, RecentQueryResults::of);
    }

    /** Empty if the stream has neither a roster nor evidence. */
    public Optional<OutageTimeline> timeline(Defined stream) {
        return timelines.of(stream);
    }

    public Optional<StreamQualityMonitor> quality(Defined stream) {
        return qualities.of(stream);
    }

    /** The latest, oldest first. */
    public List<TimedWarning> warnings() {
        synchronized (warnings) {
            return List.copyOf(warnings);
        }
    }

    @Override
    public void started(Query query) {
        var unused = results(query);
        timelines.noteReader(query.inputs());
        qualities.noteReader(query.inputs());
    }

    /** An ontology can change under the same declaration. */
    @Override
    public void redefined() {
        qualities.outdate();
        goRound();
    }

    @Override
    public void warned(String message) {
        synchronized (warnings) {
            warnings.add(new TimedWarning(System.currentTimeMillis(), message));
            if (warnings.size() > MOST_WARNINGS) {
                warnings.remove();
            }
        }
    }

    private void goRound() {
        var unused = isHealthy();
        List<Query> over = results.keySet().stream()
                .filter(query -> query.status().state().isFinal())
                .toList();
        Set<Query> listed = Set.copyOf(session.queries());
        over.stream().filter(query -> !listed.contains(query)).forEach(results::remove);
        timelines.followLive();
        qualities.followLive();
    }
}
