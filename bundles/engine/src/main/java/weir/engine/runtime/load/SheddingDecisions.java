package weir.engine.runtime.load;

import java.util.Arrays;
import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** What was chosen for a stream's rows, by their numbers. The first query to reach a row decides for all. */
final class SheddingDecisions {
    private static final int PAGE_BITS = 12;
    private static final int PAGE = 1 << PAGE_BITS;

    /** About 32 MB. A query that falls further behind than this keeps the rows whose decisions are gone. */
    private static final int MOST_PAGES = 2048;

    private static final float OPEN = -1;

    private static final class DecisionPage {
        final float[] chances = new float[PAGE];
        long latest = EventTime.BEGINNING;
        final BitSet dropped = new BitSet(PAGE);
        int shed;

        DecisionPage() {
            Arrays.fill(chances, OPEN);
        }
    }

    private final NavigableMap<Long, DecisionPage> pages = new TreeMap<>();

    /** The rows before this are kept. */
    private long first;

    private long total;

    synchronized void startAt(long number) {
        first = number;
    }

    /**
     * Records the chances of the rows that are open, and overwrites those of the others.
     *
     * @param shed gets the rows that this call has shed
     * @return how many those are
     */
    synchronized int agree(long[] numbers, long[] times, double[] chances, int[] shed) {
        int count = 0;
        DecisionPage page = null;
        long pageNumber = 0;
        for (int row = 0; row < numbers.length; row++) {
            long number = numbers[row];
            if (number < first) {
                chances[row] = 1;
                continue;
            }
            if (page == null || number >> PAGE_BITS != pageNumber) {
                pageNumber = number >> PAGE_BITS;
                page = pages.computeIfAbsent(pageNumber, absent -> new DecisionPage());
            }
            int slot = (int) (number & (PAGE - 1));
            if (page.chances[slot] == OPEN) {
                page.chances[slot] = (float) chances[row];
                page.latest = Math.max(page.latest, times[row]);
                if (page.chances[slot] == 0) {
                    page.shed++;
                    page.dropped.set(slot);
                    shed[count++] = row;
                }
            }
            chances[row] = page.chances[slot];
        }
        total += count;
        return count;
    }

    /** How many of the rows {@code [from, to)} have not been shed. */
    synchronized long keptWithin(long from, long to) {
        if (to <= from) {
            return 0;
        }
        long kept = to - from;
        for (var entry : pages.subMap(from >> PAGE_BITS, true, (to - 1) >> PAGE_BITS, true)
                .entrySet()) {
            long start = entry.getKey() << PAGE_BITS;
            DecisionPage page = entry.getValue();
            if (page.shed == 0 || (from <= start && start + PAGE <= to)) {
                kept -= page.shed;
                continue;
            }
            kept -= page.dropped
                    .get((int) Math.max(0, from - start), (int) Math.min(PAGE, to - start))
                    .cardinality();
        }
        return kept;
    }

    synchronized int pageCount() {
        return pages.size();
    }

    /** Forgets the rows that every reader is past. A step that sorts may hold a row until the watermark passes it. */
    synchronized void forgetBefore(long number, long watermark) {
        while (!pages.isEmpty()) {
            long end = (pages.firstKey() + 1) << PAGE_BITS;
            if (pages.size() <= MOST_PAGES
                    && (end > number || pages.firstEntry().getValue().latest >= watermark)) {
                return;
            }
            pages.pollFirstEntry();
            first = Math.max(first, end);
        }
    }

    synchronized void save(StateWriter out) {
        out.writeLong(first);
        out.writeLong(total);
        out.writeInt(pages.size());
        pages.forEach((number, page) -> {
            out.writeLong(number);
            out.writeLong(page.latest);
            var bits = new int[PAGE];
            Arrays.setAll(bits, slot -> Float.floatToIntBits(page.chances[slot]));
            out.writeInts(bits);
        });
    }

    /** Gives how many rows had been shed. */
    synchronized long restore(StateReader in) {
        first = in.readLong();
        total = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            var page = new DecisionPage();
            pages.put(in.readLong(), page);
            page.latest = in.readLong();
            int[] bits = in.readInts();
            for (int slot = 0; slot < PAGE; slot++) {
                page.chances[slot] = Float.intBitsToFloat(bits[slot]);
                page.dropped.set(slot, page.chances[slot] == 0);
            }
            page.shed = page.dropped.cardinality();
        }
        return total;
    }
}
