package weir.engine.runtime.revision;

/**
 * The sizes below which a revision step's work is not worth starting. They change no net result.
 *
 * @param leastSlice the shortest slice of a stream with timestamps, in milliseconds
 * @param rowsPerSnapshot the fewest rows between two snapshots
 * @param rowsPerTrim the fewest rows that are let go at once
 * @param firstAllowance how many rows of a finite input may be replayed before any has been read
 */
public record ReplayThresholds(long leastSlice, long rowsPerSnapshot, long rowsPerTrim, long firstAllowance) {
    static final ReplayThresholds USUAL = new ReplayThresholds(1000, 16_384, 65_536, 2_000_000);
}
