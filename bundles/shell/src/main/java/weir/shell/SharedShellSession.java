package weir.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.data.Batch;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.api.engine.Session;

/** The one session of all consoles and the deploy folder, and whoever wants to hear what happens in it. */
@Component(service = SharedShellSession.class)
public final class SharedShellSession {
    private final Engine engine;
    private final List<Consumer<String>> hearers = new CopyOnWriteArrayList<>();
    private final RecentOutages outages = new RecentOutages();
    private final Set<Query> minded = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private @Nullable Session session;

    @Activate
    public SharedShellSession(@Reference Engine engine) {
        this.engine = engine;
    }

    public Engine engine() {
        return engine;
    }

    public RecentOutages outages() {
        return outages;
    }

    /** Opens the session with some settings, unless it is open. */
    public synchronized Session open(Map<String, String> settings) {
        if (session == null) {
            session = engine.open(settings, this::tell);
        }
        return session;
    }

    /** Opens the session on a data folder, and starts the queries that it had. Those that only a console listened to are dropped.
     *
     * @param beforeStart gets the session before any query reads
     */
    public synchronized Session resume(Path data, Map<String, String> settings, Consumer<Session> beforeStart) {
        Session resumed = engine.open(data, settings, this::tell);
        session = resumed;
        var names = new ArrayList<String>();
        for (Query query : resumed.queries()) {
            if (!query.isNamed() && query.sink().isEmpty()) {
                resumed.drop(query.name());
            } else if (!query.status().state().isFinal()) {
                mind(query);
                names.add(query.name());
            }
        }
        if (!names.isEmpty()) {
            tell("going on from the last checkpoint with " + String.join(", ", names));
        }
        var unused = resumed.observe(new Session.Observer() {
            @Override
            public void started(Query query) {
                if (query.isLive() && (query.isNamed() || query.sink().isPresent())) {
                    mind(query);
                }
            }
        });
        beforeStart.accept(resumed);
        resumed.restored().forEach(script -> script.job().start());
        return resumed;
    }

    public Session session() {
        return open(Map.of());
    }

    /** Adds a hearer, which must not wait, and gives what removes it. */
    public Runnable hear(Consumer<String> hearer) {
        hearers.add(hearer);
        return () -> hearers.remove(hearer);
    }

    public void tell(String message) {
        if (hearers.isEmpty()) {
            System.err.println(message);
        }
        hearers.forEach(hearer -> hearer.accept(message));
    }

    /** Has it told when a query that nobody waits for is suspended, goes on or fails. */
    public void mind(Query query) {
        if (!minded.add(query)) {
            return;
        }
        outages.recordIfMeant(query);
        query.subscribe(new Query.Listener() {
            private Query.State known = Query.State.RUNNING;

            @Override
            public void rows(Batch rows) {}

            @Override
            public void changed(Query.Status status) {
                if (status.state() == Query.State.SUSPENDED) {
                    tell(query.name() + " is suspended: " + status.reason());
                } else if (known == Query.State.SUSPENDED) {
                    tell(query.name() + " goes on");
                }
                known = status.state();
            }

            @Override
            public void finished(Query.Status status) {
                if (status.state() != Query.State.STOPPED) {
                    tell(query.name()
                            + (status.state() == Query.State.ENDED ? " has ended" : " has failed: " + status.reason()));
                }
            }
        });
    }

    /** Stops every query. */
    @Deactivate
    public synchronized void close() {
        if (session != null) {
            session.close();
        }
    }
}
