package weir.engine.session;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.engine.planner.secret.SessionSecretRedactor;

/** Those who observe a session. One that throws is warned of, and harms no query. */
final class SessionObservers {
    private final Consumer<String> warnings;
    private final List<Session.Observer> each = new CopyOnWriteArrayList<>();

    private final SessionSecretRedactor secrets;

    SessionObservers(Consumer<String> warnings, SessionSecretRedactor secrets) {
        this.secrets = secrets;
        this.warnings = warnings;
    }

    /** A query that starts meanwhile may be told of twice. */
    Query.Subscription add(Session.Observer observer, Supplier<List<Query>> queries) {
        each.add(observer);
        queries.get().stream()
                .filter(query -> query.status().state() != Query.State.PLANNED)
                .forEach(observer::started);
        return () -> each.remove(observer);
    }

    void started(Query query) {
        tell(observer -> observer.started(query));
    }

    void redefined() {
        tell(Session.Observer::redefined);
    }

    void warn(String text) {
        String message = secrets.hide(text);
        warnings.accept(message);
        tell(observer -> observer.warned(message));
    }

    private void tell(Consumer<Session.Observer> news) {
        for (Session.Observer observer : each) {
            try {
                news.accept(observer);
            } catch (RuntimeException | LinkageError failure) {
                warnings.accept(secrets.hide("an observer of the session has failed: " + failure));
            }
        }
    }
}
