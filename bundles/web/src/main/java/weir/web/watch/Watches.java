package weir.web.watch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Name;

/** The watches of one kind, by their streams. */
final class Watches<W extends Watch> {
    /**
     * @param declared what was declared on the stream when the watch began; null once it is out of date
     * @param reread whether a query on the stream has started since, so that a watch that is over may begin again
     */
    private record Kept<W>(W watch, @Nullable List<String> declared, boolean reread) {}

    private final Session session;
    private final Set<String> kinds;
    private final BiFunction<Defined, @Nullable W, W> maker;
    private final Map<String, Kept<W>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean closed;

    /**
     * @param kinds a stream is watched if it has a declaration of one of these
     * @param maker is given the watch that the new one replaces
     */
    Watches(Session session, Set<String> kinds, BiFunction<Defined, @Nullable W, W> maker) {
        this.session = session;
        this.kinds = kinds;
        this.maker = maker;
    }

    synchronized Optional<W> of(Defined stream) {
        if (closed || !isWatched(stream)) {
            return Optional.empty();
        }
        Kept<W> known = kept.get(stream.name());
        return Optional.of(known != null && isCurrent(known, stream) ? known.watch : begin(stream));
    }

    /** Watches each live stream that is being read, and lets go of what is no longer declared. */
    synchronized void followLive() {
        Map<String, Defined> streams = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        session.catalog().stream().filter(this::isWatched).forEach(stream -> streams.put(stream.name(), stream));
        forget((name, watch) -> !streams.containsKey(name));
        if (closed || streams.isEmpty()) {
            return;
        }
        for (Job.Intake intake : session.intakes()) {
            Defined stream = streams.get(intake.name());
            Kept<W> known = kept.get(intake.name());
            if (stream != null && intake.live() && isRead(stream) && (known == null || !isCurrent(known, stream))) {
                begin(stream);
            }
        }
    }

    synchronized void noteReader(List<String> streams) {
        streams.forEach(stream ->
                kept.computeIfPresent(stream, (name, known) -> new Kept<>(known.watch, known.declared, true)));
        followLive();
    }

    synchronized void outdate() {
        kept.replaceAll((name, known) -> new Kept<>(known.watch, null, known.reread));
    }

    synchronized void close() {
        closed = true;
        forget((name, watch) -> true);
    }

    private boolean isRead(Defined stream) {
        return session.queries().stream()
                .anyMatch(query -> query.status().state() != Query.State.PLANNED
                        && !query.status().state().isFinal()
                        && query.inputs().stream().anyMatch(stream.name()::equalsIgnoreCase));
    }

    private W begin(Defined stream) {
        Kept<W> earlier = kept.remove(stream.name());
        if (earlier != null) {
            earlier.watch.inquiry.close();
        }
        W watch = maker.apply(stream, earlier == null ? null : earlier.watch);
        kept.put(stream.name(), new Kept<>(watch, declaredOn(stream), false));
        watch.inquiry.start();
        return watch;
    }

    private void forget(BiPredicate<String, W> which) {
        kept.entrySet().removeIf(each -> {
            boolean goes = which.test(each.getKey(), each.getValue().watch);
            if (goes) {
                each.getValue().watch.inquiry.close();
            }
            return goes;
        });
    }

    private boolean isWatched(Defined stream) {
        return stream.kind().equals("stream")
                && stream.declarations().stream()
                        .anyMatch(declared -> kinds.stream().anyMatch(declared.kind()::is));
    }

    /** What was learnt of a live stream stays on show while nothing reads it. */
    private boolean isCurrent(Kept<W> known, Defined stream) {
        Inquiry inquiry = known.watch.inquiry;
        return (inquiry.isLive() && !isRead(stream))
                || (declaredOn(stream).equals(known.declared) && !(known.reread && inquiry.isOver()));
    }

    /** Without their places, which move when a script is edited. */
    private static List<String> declaredOn(Defined stream) {
        return stream.declarations().stream()
                .map(declared -> Stream.of(
                                        Stream.of(declared.kind()),
                                        declared.columns().stream(),
                                        Stream.ofNullable(declared.from()))
                                .flatMap(names -> names)
                                .map(Name::text)
                                .toList()
                        + " " + declared.options().toMap())
                .toList();
    }
}
