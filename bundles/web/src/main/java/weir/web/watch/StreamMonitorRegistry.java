package weir.web.watch;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;

/** The watches of one kind, by their streams. */
final class StreamMonitorRegistry<W extends StreamMonitor> {
    private final class KeptWatch {
        final W watch;
        final StreamMonitorDependencies dependencies;

        /** Whether a query on the stream has started since, so that a watch that is over may begin again. */
        boolean reread;

        /**
         * One that began with such a query, in case that has found the stream or its tables changed. Whether it has shows only a moment
         * later, when the first rows would have passed.
         */
        @Nullable
        KeptWatch standby;

        boolean outdated;

        KeptWatch(W watch, StreamMonitorDependencies dependencies) {
            this.watch = watch;
            this.dependencies = dependencies;
        }

        void close() {
            watch.queries.close();
            if (standby != null) {
                standby.close();
            }
        }
    }

    private final Session session;
    private final Set<String> kinds;
    private final BiFunction<Defined, @Nullable W, W> maker;
    private final Map<String, KeptWatch> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean closed;

    /**
     * @param kinds a stream is watched if it has a declaration of one of these
     * @param maker is given the watch that the new one replaces
     */
    StreamMonitorRegistry(Session session, Set<String> kinds, BiFunction<Defined, @Nullable W, W> maker) {
        this.session = session;
        this.kinds = kinds;
        this.maker = maker;
    }

    synchronized Optional<W> of(Defined stream) {
        if (closed || !isWatched(stream)) {
            return Optional.empty();
        }
        KeptWatch known = kept.get(stream.name());
        KeptWatch standby = known == null ? null : known.standby;
        if (known != null && standby != null) {
            known.standby = null;
            boolean takesOver = known.watch.queries.isOver() || !known.dependencies.equals(standby.dependencies);
            (takesOver ? known : standby).close();
            known = takesOver ? standby : known;
            kept.put(stream.name(), known);
        }
        return Optional.of(known != null && isCurrent(known, stream) ? known.watch : begin(stream));
    }

    /** Keeps a watch on each live stream that is being read, and lets go of what is no longer declared. */
    synchronized void followLive() {
        List<Defined> streams =
                session.catalog().stream().filter(this::isWatched).toList();
        forget(name -> streams.stream().map(Defined::name).noneMatch(name::equalsIgnoreCase));
        streams.stream().filter(this::isReadLive).forEach(this::of);
    }

    /** A query on some inputs is about to read its first row. */
    synchronized void noteReader(List<String> inputs) {
        for (Defined stream : session.catalog()) {
            if (!closed && isWatched(stream) && inputs.stream().anyMatch(stream.name()::equalsIgnoreCase)) {
                KeptWatch known = kept.get(stream.name());
                if (known != null) {
                    known.reread = true;
                }
                if (!isReadLive(stream)) {
                    continue;
                }
                if (known == null || !isCurrent(known, stream)) {
                    begin(stream);
                } else if (known.standby == null) {
                    known.standby = start(stream, null);
                }
            }
        }
    }

    synchronized void outdate() {
        kept.values().forEach(known -> known.outdated = true);
    }

    synchronized void close() {
        closed = true;
        forget(name -> true);
    }

    private W begin(Defined stream) {
        KeptWatch earlier = kept.remove(stream.name());
        if (earlier != null) {
            earlier.close();
        }
        KeptWatch begun = start(stream, earlier == null ? null : earlier.watch);
        kept.put(stream.name(), begun);
        return begun.watch;
    }

    private KeptWatch start(Defined stream, @Nullable W earlier) {
        StreamMonitorDependencies dependencies = StreamMonitorDependencies.of(stream, session);
        W watch = maker.apply(stream, earlier);
        watch.queries.start();
        return new KeptWatch(watch, dependencies);
    }

    private void forget(Predicate<String> which) {
        List.copyOf(kept.keySet()).stream()
                .filter(which)
                .forEach(name -> requireNonNull(kept.remove(name)).close());
    }

    /** What was learnt of a live stream stays on show while nothing reads it. */
    private boolean isCurrent(KeptWatch known, Defined stream) {
        MonitoringQueries queries = known.watch.queries;
        return (queries.isLive() && !isReadLive(stream))
                || (!known.outdated
                        && known.dependencies.declared().equals(StreamMonitorDependencies.declaredOn(stream))
                        && !(known.reread && queries.isOver()));
    }

    private boolean isReadLive(Defined stream) {
        return session.queries().stream()
                        .anyMatch(query -> query.status().state() != Query.State.PLANNED
                                && !query.status().state().isFinal()
                                && query.inputs().stream().anyMatch(stream.name()::equalsIgnoreCase))
                && intakeOf(stream).anyMatch(Job.Intake::live);
    }

    private Stream<Job.Intake> intakeOf(Defined stream) {
        return session.intakes().stream().filter(intake -> intake.name().equalsIgnoreCase(stream.name()));
    }

    private boolean isWatched(Defined stream) {
        return stream.kind().equals("stream")
                && stream.declarations().stream()
                        .anyMatch(declared -> kinds.stream().anyMatch(declared.kind()::is));
    }
}
