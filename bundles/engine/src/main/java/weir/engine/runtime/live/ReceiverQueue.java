package weir.engine.runtime.live;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.ColumnBuilder;
import weir.api.io.Records;
import weir.api.time.EventTime;

/** What a receiver has delivered and intake has yet to take, in order. It is bounded by records and by their text. */
final class ReceiverQueue {
    private static final long MOST_BYTES = 8 << 20;
    private static final int BYTES_PER_RECORD = 256;

    /** Records that are taken together count as having come at one time. */
    private static final long JOINED_MILLIS = 100;

    /** Records, or else something that takes effect when intake gets that far. */
    private record QueuedItem(@Nullable Records records, long bytes, Runnable effect, long arrival, long received) {
        QueuedItem(@Nullable Records records, long bytes, Runnable effect, long received) {
            this(records, bytes, effect, System.nanoTime(), received);
        }
    }

    private final Deque<QueuedItem> items = new ArrayDeque<>();
    private final Map<Integer, Integer> itemsOfPartitions = new HashMap<>();
    private long bytes;
    private boolean shut;

    /** Whether records have been added since the last bookmark. */
    private boolean pastBookmark;

    /** Whether it takes the records up to the next bookmark, whatever room they need, and no more. */
    private boolean shutsAtBookmark;

    private long lastArrival;
    private long lastReceived = EventTime.END;
    private final Runnable onRecords;

    /** @param onRecords is run as any are taken, in turn with the effects */
    ReceiverQueue(Runnable onRecords) {
        this.onRecords = onRecords;
    }

    synchronized boolean hasRoom() {
        return (bytes < MOST_BYTES || shutsAtBookmark) && !shut;
    }

    synchronized boolean holds(int partition) {
        return itemsOfPartitions.containsKey(partition);
    }

    synchronized void awaitRoom() throws InterruptedException {
        while (!hasRoom()) {
            if (shut) {
                throw new InterruptedException("the stream is being closed");
            }
            wait();
        }
    }

    /** Adds records, and what takes effect once all of them have been taken. */
    synchronized void add(List<Records> all, long received, Runnable effect) {
        add(all, received);
        addEffect(effect);
    }

    synchronized void addWhenRoom(List<Records> all, long received) throws InterruptedException {
        awaitRoom();
        add(all, received);
    }

    private void add(List<Records> all, long received) {
        for (Records records : all) {
            long size = IntStream.range(0, records.size())
                    .mapToLong(row -> BYTES_PER_RECORD + records.raw(row).length())
                    .sum();
            add(records, size, received);
        }
    }

    synchronized void addInterruption(int partition, String reason) {
        QueuedItem last = items.peekLast();
        if (last == null
                || last.records == null
                || last.records.interruption().isEmpty()
                || last.records.partition() != partition) {
            add(Records.interruption(reason).in(partition), 0, EventTime.END);
        }
    }

    private void add(Records records, long size, long received) {
        Runnable onTaken = () -> {
            itemsOfPartitions.computeIfPresent(records.partition(), (same, count) -> count == 1 ? null : count - 1);
            if (records.size() > 0) {
                onRecords.run();
            }
        };
        items.add(new QueuedItem(records, size, onTaken, received));
        itemsOfPartitions.merge(records.partition(), 1, Integer::sum);
        bytes += size;
        pastBookmark |= records.size() > 0;
    }

    synchronized void addEffect(Runnable effect) {
        items.add(new QueuedItem(null, 0, effect, EventTime.END));
    }

    synchronized void addBookmark(Runnable effect) {
        addEffect(effect);
        pastBookmark = false;
        if (shutsAtBookmark) {
            shut();
        }
    }

    /** Shuts it once a bookmark speaks of all its records, since any after the last would be delivered again. It waits for so long at most. */
    synchronized void shutAtBookmark(long millis) throws InterruptedException {
        shutsAtBookmark = true;
        notifyAll();
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (pastBookmark && !shut && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        shut();
    }

    /** Refuses further records. Those that it has can still be taken. */
    synchronized void shut() {
        shut = true;
        notifyAll();
    }

    /** The next records of one partition, about so many, or one interruption. */
    synchronized Records take(int most) {
        var taken = new ArrayList<Records>();
        int count = 0;
        long firstReceived = 0;
        while (!items.isEmpty()) {
            QueuedItem item = items.element();
            Records records = item.records;
            if (records != null
                    && !taken.isEmpty()
                    && (count >= most
                            || !mayJoin(taken.get(0), records)
                            || item.received - firstReceived > JOINED_MILLIS)) {
                break;
            }
            items.remove().effect.run();
            bytes -= item.bytes;
            if (records != null) {
                lastArrival = taken.isEmpty() ? item.arrival : lastArrival;
                firstReceived = taken.isEmpty() ? item.received : firstReceived;
                lastReceived = taken.isEmpty() ? item.received : Math.max(lastReceived, item.received);
                taken.add(records);
                count += records.size();
            }
        }
        notifyAll();
        return taken.isEmpty() ? Records.none() : taken.size() == 1 ? taken.get(0) : joined(taken);
    }

    /** When the first of the records that were last taken was queued. */
    synchronized long lastArrival() {
        return lastArrival;
    }

    /** When the last of them was received, by the session's clock. */
    synchronized long lastReceived() {
        return lastReceived;
    }

    private static boolean mayJoin(Records first, Records next) {
        return first.partition() == next.partition() && first.size() > 0 && next.size() > 0;
    }

    private static Records joined(List<Records> all) {
        Records first = all.get(0);
        List<ColumnBuilder> columns = first.columns().stream()
                .map(column -> new ColumnBuilder(column.type()))
                .toList();
        var flaws = new ArrayList<Records.Flaw>();
        var guesses = new ArrayList<Records.Guess>();
        var texts = new ArrayList<String>();
        for (Records records : all) {
            for (int index = 0; index < columns.size(); index++) {
                columns.get(index).addAll(records.columns().get(index), 0, records.size());
            }
            records.flaws()
                    .forEach(flaw ->
                            flaws.add(new Records.Flaw(texts.size() + flaw.row(), flaw.detail(), flaw.wholeRecord())));
            records.guesses()
                    .forEach(guess ->
                            guesses.add(new Records.Guess(texts.size() + guess.row(), guess.column(), guess.other())));
            IntStream.range(0, records.size()).mapToObj(records::raw).forEach(texts::add);
        }
        long[] positions = all.stream()
                .flatMapToLong(records -> LongStream.of(records.positions()))
                .toArray();
        String origin = all.stream().allMatch(records -> records.origin().equals(first.origin()))
                ? first.origin()
                : first.origin() + " and others";
        return new Records(columns.stream().map(ColumnBuilder::build).toList(), positions, flaws, texts::get, origin)
                .with(guesses)
                .in(first.partition());
    }
}
