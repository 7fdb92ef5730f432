package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import weir.api.time.Span;
import weir.api.window.Slicing;

/**
 * Puts a window of many slices together from a few blocks, each merged once. A block is the slices that start in a stretch
 * whose length is a power of four, and a multiple of that from zero. So which are merged with which depends on the window alone.
 */
final class SliceMergeCache {
    /** So few slices are merged as they are. */
    private static final int FEW = 6;

    private static final int BITS_PER_LEVEL = 2;

    private final Slicing slicing;
    private final NavigableMap<Long, AggregateHashTable> slices;
    private final Function<List<AggregateHashTable>, AggregateHashTable> merger;
    private final Map<Span, AggregateHashTable> merged = new HashMap<>();

    /** @param slices by their starts */
    SliceMergeCache(
            Slicing slicing,
            NavigableMap<Long, AggregateHashTable> slices,
            Function<List<AggregateHashTable>, AggregateHashTable> merger) {
        this.slicing = slicing;
        this.slices = slices;
        this.merger = merger;
    }

    /** Tables that together hold a closed window's rows, in order of time. Earlier windows must not be asked for afterwards. */
    List<AggregateHashTable> of(Span window) {
        merged.keySet().removeIf(block -> block.start() < window.start());
        var parts = new ArrayList<AggregateHashTable>();
        if (hasFewSlices(window)) {
            parts.addAll(slices.subMap(window.start(), window.end()).values());
        } else {
            int bits = Long.SIZE - 1 - Long.numberOfLeadingZeros(window.end() - window.start());
            collect(window, bits - bits % BITS_PER_LEVEL, parts);
        }
        return parts;
    }

    void clear() {
        merged.clear();
    }

    long footprint() {
        return merged.values().stream().mapToLong(AggregateHashTable::footprint).sum();
    }

    /** Empty ones count too. Otherwise a key's rounding would depend on the other keys of its shard. */
    private boolean hasFewSlices(Span window) {
        long reached = window.start();
        for (int count = 0; count < FEW && reached < window.end(); count++) {
            reached = slicing.sliceAt(reached).end();
        }
        return reached >= window.end();
    }

    /** Covers a span with blocks of a size, and its ragged ends with smaller ones. */
    private void collect(Span span, int bits, List<AggregateHashTable> parts) {
        Iterator<AggregateHashTable> within =
                slices.subMap(span.start(), span.end()).values().iterator();
        if (!within.hasNext()) {
            return;
        }
        AggregateHashTable first = within.next();
        if (!within.hasNext()) {
            parts.add(first);
            return;
        }
        long length = 1L << bits;
        for (long start = span.start() & -length; start < span.end(); start += length) {
            var piece = new Span(Math.max(start, span.start()), Math.min(start + length, span.end()));
            if (piece.end() - piece.start() == length) {
                addBlock(piece, bits, parts);
            } else {
                collect(piece, bits - BITS_PER_LEVEL, parts);
            }
        }
    }

    private void addBlock(Span block, int bits, List<AggregateHashTable> parts) {
        AggregateHashTable known = merged.get(block);
        if (known == null) {
            var smaller = new ArrayList<AggregateHashTable>();
            collect(block, bits - BITS_PER_LEVEL, smaller);
            if (smaller.size() < 2) {
                parts.addAll(smaller);
                return;
            }
            known = merger.apply(smaller);
            merged.put(block, known);
        }
        parts.add(known);
    }
}
