package weir.engine.runtime.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** A queue whose two ends are in memory, and whose middle spills to disk. Its owner guards it, but any thread may ask for its size. */
public final class SpillingQueue<T> {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Its reader waits while a chunk is written or read, so that is a small part of the budget. */
    private static final int CHUNKS_PER_BUDGET = 16;

    private final ElementCodec<T> codec;
    private final SpillStorage spill;
    private final long budget;
    private final HeapBudget heap;
    private final ObjLongConsumer<String> onLost;
    private final Deque<T> head = new ArrayDeque<>();
    private final Deque<SpilledPart> middle = new ArrayDeque<>();
    private final Deque<T> tail = new ArrayDeque<>();
    private long tailBytes;
    private long spiltBytes;
    private long countedBytes;
    private long rows;
    private long nextSpill = System.nanoTime();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean jammed;

    /** How its elements are weighed and stored. */
    public interface ElementCodec<T> {
        long footprint(T element);

        long rows(T element);

        void write(StateWriter out, T element);

        T read(StateReader in);
    }

    private record SpilledPart(SpillStorage.SpilledBytes chunk, long bytes) {}

    /**
     * @param budget about how many bytes it holds in memory, if the heap has room
     * @param onLost is told why a part cannot be read back, and of how many rows. The rest is still given
     */
    public SpillingQueue(
            ElementCodec<T> codec, SpillStorage spill, long budget, HeapBudget heap, ObjLongConsumer<String> onLost) {
        this.heap = heap;
        this.onLost = onLost;
        this.codec = codec;
        this.spill = spill;
        this.budget = budget;
    }

    /** The heap that all its elements would take. */
    public long bytes() {
        return bytes.get();
    }

    public long rows() {
        return rows;
    }

    /** Whether its memory is used up, and the disk takes nothing. */
    public boolean isJammed() {
        return jammed;
    }

    public boolean isEmpty() {
        return head.isEmpty() && middle.isEmpty() && tail.isEmpty();
    }

    public void add(T element) {
        if (isTailFull() && System.nanoTime() - nextSpill >= 0) {
            spillTail();
        }
        tail.add(element);
        rows += codec.rows(element);
        countInTail(codec.footprint(element));
    }

    /** Makes an element the oldest. */
    public void addFirst(T element) {
        head.addFirst(element);
        rows += codec.rows(element);
        count(codec.footprint(element));
    }

    /** The newest, if that is in memory, as it is when it has just been added. */
    public @Nullable T last() {
        return tail.isEmpty() && middle.isEmpty() ? head.peekLast() : tail.peekLast();
    }

    /** Takes out what {@link #last} gave. */
    public void removeLast() {
        boolean inTail = !tail.isEmpty();
        countOut(inTail ? tail.removeLast() : head.removeLast(), inTail);
    }

    public @Nullable T first() {
        while (head.isEmpty() && !middle.isEmpty()) {
            load(middle.remove());
        }
        return head.isEmpty() ? tail.peek() : head.peek();
    }

    /** Whether the oldest element is in memory and passes a test. */
    public boolean isNextInMemory(Predicate<T> test) {
        T next = head.isEmpty() && middle.isEmpty() ? tail.peek() : head.peek();
        return next != null && test.test(next);
    }

    public @Nullable T poll() {
        T first = first();
        if (first != null) {
            boolean inTail = head.isEmpty();
            countOut(inTail ? tail.remove() : head.remove(), inTail);
        }
        return first;
    }

    public void clear() {
        middle.forEach(part -> part.chunk.release());
        middle.clear();
        head.clear();
        tail.clear();
        rows = 0;
        spiltBytes = 0;
        bytes.set(tailBytes);
        countInTail(-tailBytes);
    }

    /** The chunks that {@link #save} names. */
    public List<String> chunks() {
        return middle.stream().map(part -> part.chunk.name()).toList();
    }

    public void save(StateWriter out) {
        write(out, head);
        ChecksummedSections.writeList(out, middle, part -> {
            out.writeString(part.chunk.name());
            out.writeLong(part.bytes);
        });
        write(out, tail);
    }

    public void restore(StateReader in) {
        head.addAll(read(in));
        middle.addAll(
                ChecksummedSections.readList(in, () -> new SpilledPart(spill.find(in.readString()), in.readLong())));
        tail.addAll(read(in));
        rows = rowsOf(head)
                + middle.stream().mapToLong(part -> part.chunk.rows()).sum()
                + rowsOf(tail);
        spiltBytes = middle.stream().mapToLong(SpilledPart::bytes).sum();
        count(footprintOf(head) + spiltBytes);
        countInTail(footprintOf(tail));
    }

    private long rowsOf(Collection<T> elements) {
        return elements.stream().mapToLong(codec::rows).sum();
    }

    private long footprintOf(Collection<T> elements) {
        return elements.stream().mapToLong(codec::footprint).sum();
    }

    private boolean isTailFull() {
        return tailBytes > Math.min(budget / CHUNKS_PER_BUDGET, heap.chunkBytes());
    }

    private void countOut(T element, boolean inTail) {
        rows -= codec.rows(element);
        if (inTail) {
            countInTail(-codec.footprint(element));
        } else {
            count(-codec.footprint(element));
        }
    }

    private void count(long more) {
        long inMemory = bytes.addAndGet(more) - spiltBytes;
        heap.countBacklog(countedBytes, inMemory);
        countedBytes = inMemory;
    }

    private void countInTail(long more) {
        tailBytes += more;
        count(more);
        jammed = jammed && isTailFull();
    }

    private void spillTail() {
        try {
            if (middle.isEmpty() && (head.isEmpty() || (bytes.get() <= budget && heap.hasRoomForBacklogs()))) {
                head.addAll(tail);
            } else {
                middle.add(new SpilledPart(
                        spill.put(ChecksummedSections.bytesOf(out -> write(out, tail)), rowsOf(tail)), tailBytes));
                spiltBytes += tailBytes;
            }
            tail.clear();
            tailBytes = 0;
        } catch (IOException noRoom) {
            jammed = true;
            nextSpill = System.nanoTime() + RETRY_NANOS;
        }
    }

    private void load(SpilledPart part) {
        boolean damaged = false;
        try {
            head.addAll(read(ChecksummedSections.reader(part.chunk.read())));
        } catch (IOException failure) {
            damaged = true;
        }
        part.chunk.release();
        spiltBytes -= part.bytes;
        rows += rowsOf(head) - part.chunk.rows();
        count(footprintOf(head) - part.bytes);
        if (damaged) {
            onLost.accept("the backlog file " + part.chunk.name() + " is missing or damaged", part.chunk.rows());
        }
    }

    private void write(StateWriter out, Collection<T> elements) {
        ChecksummedSections.writeList(out, elements, element -> codec.write(out, element));
    }

    private List<T> read(StateReader in) {
        return ChecksummedSections.readList(in, () -> codec.read(in));
    }
}
