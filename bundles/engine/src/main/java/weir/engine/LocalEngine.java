package weir.engine;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.engine.plugins.Settings;
import weir.engine.plugins.Whiteboard;

/** The engine of this process, as plain Java: it needs no framework, only a whiteboard of plug-ins. */
public final class LocalEngine implements Engine, AutoCloseable {
    private final Whiteboard whiteboard;
    private final Clock clock;
    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();

    public LocalEngine(Whiteboard whiteboard, Clock clock) {
        this.whiteboard = whiteboard;
        this.clock = clock;
    }

    @Override
    public Session open(Map<String, String> settings, Consumer<String> warnings) {
        Options fixed = Options.of(settings);
        Settings.check(fixed, whiteboard.snapshot());
        var session = new LocalSession(whiteboard, fixed, clock, warnings, sessions::remove);
        sessions.add(session);
        return session;
    }

    @Override
    public List<Engine.Installed> plugins() {
        return whiteboard.snapshot().installed();
    }

    /** Closes every session. */
    @Override
    public void close() {
        sessions.forEach(Session::close);
    }
}
