package weir.engine.runtime.history;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.history.ValueOptions;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.CheckpointNotReadyException;

/** The histories of one data folder, by the names of their streams. Any thread may call it. */
public final class KeptHistories {
    /** Whole segments are deleted, so each may take only a part of the room. */
    private static final int SEGMENTS_PER_LIMIT = 16;

    private final CheckpointAttachedFiles attachments;
    private final Warnings ofSession;
    private final Map<String, StreamHistory> streams = new ConcurrentHashMap<>();
    private final Map<String, TableVersions> tables = new HashMap<>();

    public KeptHistories(CheckpointAttachedFiles attachments, Warnings ofSession) {
        this.ofSession = ofSession;
        this.attachments = attachments;
    }

    public synchronized boolean isEmpty() {
        return streams.isEmpty() && tables.isEmpty();
    }

    /** The versions of a table. They begin anew if it is read in another way or from elsewhere. */
    public synchronized TableVersions versionsOf(Scan table, ZoneId zone) {
        RowLayout layout = RowLayout.of(table, zone);
        TableVersions known = tables.get(Catalog.key(table.name()));
        if (known != null && known.isOf(layout, sourceOf(table))) {
            return known;
        }
        if (known != null) {
            known.log().close();
        }
        var versions = new TableVersions(attachments, layout, sourceOf(table));
        tables.put(Catalog.key(table.name()), versions);
        return versions;
    }

    /** Notes that the rows which streams have from now on meet these rows of a table. */
    public void addVersion(TableVersions table, Batch rows) {
        table.add(rows, rowsOfStreams(CompressedLog::end));
    }

    private Map<String, Long> rowsOfStreams(Function<CompressedLog, HistoryPosition> position) {
        return streams.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        stream -> position.apply(stream.getValue().log()).rows()));
    }

    /** Tells the session of damage that a query has met whose own warnings go elsewhere. */
    public void reportDamage(String message) {
        ofSession.warn("damaged segments of histories", message);
    }

    public Optional<StreamHistory> find(String stream) {
        return Optional.ofNullable(streams.get(Catalog.key(stream)));
    }

    /**
     * The history that a connection of a stream adds to, unless another has it. It begins anew if the stream's time is read in another way, or if
     * it is kept only for open windows and the connection reads another source from its start.
     *
     * @param unseen the end of the times that the connection has had
     */
    public synchronized Optional<StreamHistory> connect(Scan stream, RowLayout layout, long unseen, Warnings warnings) {
        long keep = IntakeOptions.keepOf(SourceDefinition.of(stream).options());
        StreamHistory known = streams.get(Catalog.key(stream.name()));
        if (known != null && known.isConnected()) {
            return Optional.empty();
        }
        if (known != null && !known.hasTimeOf(layout)) {
            warnings.tell("the history of " + stream.name()
                    + " begins anew, since its event time is now read in another way");
            drop(known);
        } else if (known != null && keep <= 0 && known.wasReadFromOtherThan(sourceOf(stream))) {
            drop(known);
        }
        StreamHistory history = streams.computeIfAbsent(
                Catalog.key(stream.name()), key -> new StreamHistory(stream.name(), attachments));
        history.connect(layout, keep, unseen);
        return Optional.of(history);
    }

    /** Whether a stream's history would have rows twice, since its new definition reads the same file, but from the start. */
    public static boolean wouldReadAgain(Scan before, Scan after) {
        return Stream.of(before, after)
                        .allMatch(scan ->
                                IntakeOptions.keepOf(SourceDefinition.of(scan).options()) > 0)
                && !after.option("path").isEmpty()
                && after.option("path").equals(before.option("path"))
                && !sourceOf(before).equals(sourceOf(after));
    }

    /** A digest of where a stream's rows come from. A topic's offsets hold however its messages are fetched and read. */
    public static String sourceOf(Scan stream) {
        Map<String, String> options =
                IntakeOptions.ofTransport(SourceDefinition.of(stream).options());
        options.keySet().removeAll(ValueOptions.OF_CELLS);
        if (options.containsKey("topic")) {
            options.keySet().retainAll(Set.of("transport", "topic"));
        }
        return UUID.nameUUIDFromBytes(options.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** A stream has been dropped, so its history goes with the last query that reads it. */
    public void stopKeeping(String stream) {
        find(stream).ifPresent(StreamHistory::stopKeeping);
    }

    /** Its files go once no cursor has yet to read them. */
    public synchronized void drop(StreamHistory history) {
        if (streams.remove(Catalog.key(history.name()), history)) {
            history.log().close();
            tables.values().forEach(table -> table.forgetStream(Catalog.key(history.name())));
        }
    }

    /**
     * Gives up what nobody wants any more.
     *
     * @param needs by the keys of the streams that queries read, the time from which those need them; the end of time if they look back at nothing
     * @param isDefined tells whether the catalog has a stream. The history of one that it lacks lasts for its keep, by the wall clock
     * @param keepOf gives the keep that the catalog now has for a stream, which holds while nothing reads that
     */
    public synchronized void retain(
            Map<String, Long> needs, Predicate<String> isDefined, Function<String, OptionalLong> keepOf) {
        streams.forEach((key, history) -> {
            if (history.isKeptByOption() && !history.isConnected() && !needs.containsKey(key)) {
                keepOf.apply(key).ifPresent(history::setKeep);
            }
            long need = needs.getOrDefault(key, EventTime.END);
            if (!history.isKeptByOption() && !history.isConnected() && !needs.containsKey(key)) {
                drop(history);
                return;
            }
            history.setWanted(need != EventTime.END);
            if (history.isKeptByOption()) {
                need = Math.min(need, EventTime.plus(history.watermark(), -history.keep()));
            }
            history.log().forgetBefore(history.keep() == IntakeOptions.KEEP_NOTHING ? EventTime.END : need);
            if (!history.isConnected()
                    && !isDefined.test(key)
                    && history.log()
                            .oldest()
                            .filter(first -> first.written() + history.keep() < System.currentTimeMillis())
                            .isPresent()) {
                var unused = history.log().forgetOldest();
            }
        });
        retainVersions();
        for (String key : List.copyOf(tables.keySet())) {
            if (!needs.containsKey(key) && (streams.isEmpty() || !isDefined.test(key))) {
                requireNonNull(tables.remove(key)).log().close();
            }
        }
    }

    private void retainVersions() {
        Map<String, Long> firstRows = rowsOfStreams(CompressedLog::start);
        tables.values().forEach(table -> table.retain(firstRows));
    }

    /** Gives up the oldest segments of all until the rest fit, but none that a query has yet to read. */
    public synchronized void limit(long mostBytes, Warnings warnings) {
        logs().forEach(log -> log.limitSegments(mostBytes / SEGMENTS_PER_LIMIT));
        while (bytes() > mostBytes) {
            StreamHistory oldest = streams.values().stream()
                    .filter(history -> history.log().oldest().isPresent())
                    .min(Comparator.comparingLong(history ->
                            history.log().oldest().map(HistorySegment::written).orElse(Long.MAX_VALUE)))
                    .orElse(null);
            if (oldest == null || !oldest.log().forgetOldest()) {
                return;
            }
            retainVersions();
            warnings.warn(
                    "histories that were cut short",
                    "the oldest history of " + oldest.name()
                            + " is deleted before its time, since all histories together have passed max_history; raise that, or shorten keep");
        }
    }

    public synchronized long bytes() {
        return logs().mapToLong(CompressedLog::bytes).sum();
    }

    private Stream<CompressedLog> logs() {
        return Stream.concat(
                streams.values().stream().map(StreamHistory::log),
                tables.values().stream().map(TableVersions::log));
    }

    /**
     * Saves those that no connection has saved with itself.
     *
     * @throws CheckpointNotReadyException if one has been connected meanwhile
     */
    public synchronized List<SavedHistory> saveBeside(List<SavedHistory> saved) {
        var rest = new ArrayList<SavedHistory>();
        for (StreamHistory history : streams.values()) {
            if (saved.stream().noneMatch(other -> other.name().equalsIgnoreCase(history.name()))) {
                if (history.isConnected()) {
                    throw new CheckpointNotReadyException(history.name() + " to open or to close");
                }
                rest.add(history.save());
            }
        }
        tables.forEach((name, table) -> rest.add(table.save(name, rowsOfStreams(CompressedLog::end))));
        return rest;
    }

    /** Of two with one name, it takes the later. */
    public synchronized void restore(List<SavedHistory> saved) {
        for (SavedHistory each : saved) {
            if (each.ofTable()) {
                tables.put(each.name(), TableVersions.restore(each.state().reader(), attachments));
                continue;
            }
            var history = new StreamHistory(each.name(), attachments);
            history.restore(each.state().reader());
            streams.merge(
                    Catalog.key(each.name()),
                    history,
                    (one, other) -> other.log().end().isBefore(one.log().end()) ? one : other);
        }
    }

    public synchronized void close() {
        logs().forEach(CompressedLog::closeWriter);
    }
}
