package weir.web.watch;

import java.util.List;
import java.util.function.BiConsumer;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Defined;
import weir.api.syntax.Name;

/** What is gathered of one stream from an inquiry. Its listeners run under its lock. */
public abstract class StreamWatch {
    final MonitoringQueries inquiry;
    private final boolean ticks;

    /**
     * @param ticks whether its times are plain numbers
     * @param reading whether more may come
     * @param trouble why nothing more is learnt, or the empty text
     */
    public record State(boolean live, boolean ticks, boolean reading, String trouble) {}

    StreamWatch(MonitoringQueries inquiry, Defined stream) {
        this.inquiry = inquiry;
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
        inquiry.queries().stream()
                .skip(place)
                .limit(1)
                .forEach(query -> query.subscribe(rows -> {
                    synchronized (this) {
                        listener.accept(query.schema(), rows);
                    }
                }));
    }

    final State state() {
        return new State(inquiry.isLive(), ticks, !inquiry.isOver(), inquiry.trouble());
    }

    /** Waits until a finite stream has been read. */
    public final void await() throws InterruptedException {
        inquiry.await();
    }
}
