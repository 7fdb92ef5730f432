package weir.benchmark.watch;

/** A digest of notices, in any order. */
final class WatchNoticeChecksum {
    private long count;
    private long sum;

    void add(int query, long windowStart, double coverage, boolean isFinal) {
        long mixed = ((query * 31L + windowStart) * 1_000_003 + Double.doubleToLongBits(coverage) + (isFinal ? 1 : 0))
                * 0x9E3779B97F4A7C15L;
        count++;
        sum += mixed ^ (mixed >>> 29);
    }

    void mustEqual(WatchNoticeChecksum expected, String engine) {
        if (count != expected.count || sum != expected.sum) {
            throw new IllegalStateException(
                    engine + " gave " + count + " notices that differ from the " + expected.count + " that are due");
        }
    }
}
