package weir.engine.runtime.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import weir.api.data.Batch;
import weir.engine.runtime.history.TableVersions;
import weir.engine.runtime.subscription.HistoryReplay;

/** Has the refreshed tables of a graph change, while its streams are replayed, at the rows at which they once did. */
final class TableVersionReplay {
    private final List<SourceNode> sources;
    private final BiConsumer<SourceNode, Batch> refresh;
    private final Deque<Change> coming = new ArrayDeque<>();

    private record Change(SourceNode table, TableVersions versions, TableVersions.Version version) {}

    /** It gives each table the rows that it had where the replay stands. */
    TableVersionReplay(
            List<SourceNode> sources, Map<SourceNode, TableVersions> tables, BiConsumer<SourceNode, Batch> refresh) {
        this.sources = sources;
        this.refresh = refresh;
        var later = new ArrayList<Change>();
        tables.forEach((table, versions) -> {
            List<Change> all = versions.all().stream()
                    .map(version -> new Change(table, versions, version))
                    .toList();
            int passed =
                    Math.max(1, (int) all.stream().takeWhile(this::isPassed).count());
            if (!all.isEmpty() && !replays().isEmpty()) {
                apply(all.get(passed - 1));
                later.addAll(all.subList(passed, all.size()));
            }
        });
        later.sort(Comparator.comparingLong(change -> change.version.number()));
        coming.addAll(later);
        pause();
    }

    /** Makes the next change, once no stream can go further without it. */
    void proceed() {
        if (!coming.isEmpty() && replays().keySet().stream().allMatch(HistoryReplay::isStopped)) {
            do {
                apply(coming.remove());
            } while (!coming.isEmpty() && isPassed(coming.element()));
            pause();
        }
    }

    private void pause() {
        Change next = coming.peek();
        replays()
                .forEach((replay, stream) ->
                        replay.pauseAt(next == null ? HistoryReplay.NO_STOP : next.version.rowOf(stream)));
    }

    private boolean isPassed(Change change) {
        return replays().entrySet().stream()
                .allMatch(replay -> change.version.rowOf(replay.getValue())
                        <= replay.getKey().row());
    }

    private void apply(Change change) {
        change.versions
                .rowsOf(change.version, change.table.environment().warnings()::tell)
                .ifPresent(rows -> refresh.accept(change.table, rows));
    }

    /** Each with the name of its stream. */
    private Map<HistoryReplay, String> replays() {
        var replays = new HashMap<HistoryReplay, String>();
        sources.forEach(source -> source.replay()
                .ifPresent(replay -> replays.put(replay, source.scan().name())));
        return replays;
    }
}
