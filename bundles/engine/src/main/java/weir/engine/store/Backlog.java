package weir.engine.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** A queue whose two ends are in memory, and whose middle spills to disk. Its owner guards it, but any thread may ask for its size. */
public final class Backlog<T> {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Its reader waits while a chunk is written or read, so that is a small part of the budget. */
    private static final int CHUNKS_PER_BUDGET = 16;

    private final Codec<T> codec;
    private final Spill spill;
    private final long budget;
    private final Deque<T> head = new ArrayDeque<>();
    private final Deque<Spilt> middle = new ArrayDeque<>();
    private final Deque<T> tail = new ArrayDeque<>();
    private long tailBytes;
    private long nextSpill = System.nanoTime();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean jammed;

    /** How its elements are weighed and stored. */
    public interface Codec<T> {
        long footprint(T element);

        void write(StateWriter out, T element);

        T read(StateReader in);
    }

    private record Spilt(Spill.Chunk chunk, long bytes) {}

    /** @param budget about how many bytes it holds in memory */
    public Backlog(Codec<T> codec, Spill spill, long budget) {
        this.codec = codec;
        this.spill = spill;
        this.budget = budget;
    }

    /** The heap that all its elements would take. */
    public long bytes() {
        return bytes.get();
    }

    /** Whether its memory is used up, and the disk takes nothing. */
    public boolean isJammed() {
        return jammed;
    }

    public boolean isEmpty() {
        return head.isEmpty() && middle.isEmpty() && tail.isEmpty();
    }

    public void add(T element) {
        if (tailBytes > budget / CHUNKS_PER_BUDGET && System.nanoTime() - nextSpill >= 0) {
            spillTail();
        }
        tail.add(element);
        countInTail(codec.footprint(element));
    }

    /** The newest, if that is in memory, as it is when it has just been added. */
    public @Nullable T last() {
        return tail.isEmpty() && middle.isEmpty() ? head.peekLast() : tail.peekLast();
    }

    /** Takes out what {@link #last} gave. */
    public void removeLast() {
        if (tail.isEmpty()) {
            bytes.addAndGet(-codec.footprint(head.removeLast()));
        } else {
            countInTail(-codec.footprint(tail.removeLast()));
        }
    }

    /** @throws RunException if what was spilt cannot be read back */
    public @Nullable T first() {
        if (head.isEmpty() && !middle.isEmpty()) {
            load(middle.element().chunk);
            middle.remove().chunk.release();
        }
        return head.isEmpty() ? tail.peek() : head.peek();
    }

    public @Nullable T poll() {
        T first = first();
        if (first != null && head.isEmpty()) {
            countInTail(-codec.footprint(tail.remove()));
        } else if (first != null) {
            bytes.addAndGet(-codec.footprint(head.remove()));
        }
        return first;
    }

    public void clear() {
        middle.forEach(spilt -> spilt.chunk.release());
        middle.clear();
        head.clear();
        tail.clear();
        countInTail(-tailBytes);
        bytes.set(0);
    }

    /** The chunks that {@link #save} names. */
    public List<String> chunks() {
        return middle.stream().map(spilt -> spilt.chunk.name()).toList();
    }

    public void save(StateWriter out) {
        write(out, head);
        Sections.writeList(out, middle, spilt -> {
            out.writeString(spilt.chunk.name());
            out.writeLong(spilt.bytes);
        });
        write(out, tail);
    }

    public void restore(StateReader in) {
        head.addAll(read(in));
        middle.addAll(Sections.readList(in, () -> new Spilt(spill.find(in.readString()), in.readLong())));
        bytes.set(head.stream().mapToLong(codec::footprint).sum()
                + middle.stream().mapToLong(Spilt::bytes).sum());
        tail.addAll(read(in));
        countInTail(tail.stream().mapToLong(codec::footprint).sum());
    }

    private void countInTail(long more) {
        tailBytes += more;
        bytes.addAndGet(more);
        jammed = jammed && tailBytes > budget / CHUNKS_PER_BUDGET;
    }

    private void spillTail() {
        try {
            if (middle.isEmpty() && (head.isEmpty() || bytes.get() <= budget)) {
                head.addAll(tail);
            } else {
                middle.add(new Spilt(spill.put(Sections.bytesOf(out -> write(out, tail))), tailBytes));
            }
            tail.clear();
            tailBytes = 0;
        } catch (IOException noRoom) {
            jammed = true;
            nextSpill = System.nanoTime() + RETRY_NANOS;
        }
    }

    private void load(Spill.Chunk chunk) {
        try {
            head.addAll(read(Sections.reader(chunk.read())));
        } catch (IOException failure) {
            throw new RunException(
                    "the backlog in " + chunk.name() + " cannot be read back (" + failure + "); create the query again",
                    failure);
        }
    }

    private void write(StateWriter out, Collection<T> elements) {
        Sections.writeList(out, elements, element -> codec.write(out, element));
    }

    private List<T> read(StateReader in) {
        return Sections.readList(in, () -> codec.read(in));
    }
}
