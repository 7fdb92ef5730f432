package weir.web.watch;

import java.util.List;
import java.util.function.BiConsumer;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Defined;
import weir.api.syntax.Name;

/** What is gathered of one stream from a monitoring job. Its listeners run under its lock. */
public abstract class StreamMonitor {
    final MonitoringQueries queries;
    private final boolean ticks;

    /**
     * @param ticks whether its times are plain numbers
     * @param reading whether more may come
     * @param trouble why nothing more is learnt, or the empty text
     */
    public record WatchStatus(boolean live, boolean ticks, boolean reading, String trouble) {}

    StreamMonitor(MonitoringQueries queries, Defined stream) {
        this.queries = queries;
        ticks = stream.countsTicks();
    }

    static List<String> levelsOf(Defined stream) {
        return stream.declarations().stream()
                .filter(declared -> declared.kind().is("hierarchy"))
                .limit(1)
                .flatMap(declared -> declared.columns().stream())
                .map(Name::text)
                .toList();
    }

    /** Listens to the select at a place, if there is one. */
    final void listen(int place, BiConsumer<Schema, Batch> listener) {
        queries.queries().stream()
                .skip(place)
                .limit(1)
                .forEach(query -> query.subscribe(rows -> {
                    synchronized (this) {
                        listener.accept(query.schema(), rows);
                    }
                }));
    }

    final WatchStatus status() {
        return new WatchStatus(queries.isLive(), ticks, !queries.isOver(), queries.trouble());
    }

    /** Waits until a finite stream has been read. */
    public final void await() throws InterruptedException {
        queries.await();
    }
}
