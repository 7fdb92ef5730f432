package weir.api.io;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.time.EventTime;

/** Records as a source read them, readable or not. Intake decides what becomes of each. */
public final class Records {
    private final List<Column> columns;
    private final int size;
    private final IntToLongFunction position;
    private final List<Flaw> flaws;
    private final List<Guess> guesses;
    private final IntFunction<String> raw;
    private final String origin;
    private final int partition;
    private final @Nullable String interruption;
    private final long watermark;

    /**
     * Something in a record that could not be read. The cells concerned are NULL.
     *
     * @param detail names the column and quotes the value
     * @param wholeRecord whether the record is broken as such, so that no option can keep it. All its cells are then
     *     NULL, unless they are sure to be in their right columns
     */
    public record Flaw(int row, String detail, boolean wholeRecord) {
        /** The detail of a record with no cells but its metadata, which removes the row with its key from a table. */
        public static final String REMOVAL =
                "it is a tombstone, which needs a PRIMARY KEY of METADATA columns to remove a row";
    }

    /**
     * A local time that a clock change repeats or skips. Its cell holds the reading by the offset from before the change.
     *
     * @param other the reading by the offset from after it
     */
    public record Guess(int row, String column, long other) {}

    /**
     * @param columns one for each that was asked for, in that order
     * @param positions for a file, the line on which each record starts, from 1
     * @param flaws in order of their rows
     * @param raw gives a row's text, until the source is read again
     * @param origin the file that they come from, or whatever else a message should name
     */
    public Records(List<Column> columns, long[] positions, List<Flaw> flaws, IntFunction<String> raw, String origin) {
        this(columns, positions.length, row -> positions[row], flaws, raw, origin, 0, null, EventTime.BEGINNING);
    }

    /** Records with no flaw, whose positions count up from a first. */
    public static Records successive(
            List<Column> columns, int size, long first, IntFunction<String> raw, String origin) {
        return new Records(columns, size, row -> first + row, List.of(), raw, origin, 0, null, EventTime.BEGINNING);
    }

    private Records(
            List<Column> columns,
            int size,
            IntToLongFunction position,
            List<Flaw> flaws,
            IntFunction<String> raw,
            String origin,
            int partition,
            @Nullable String interruption,
            long watermark) {
        this.watermark = watermark;
        this.partition = partition;
        this.interruption = interruption;
        this.columns = List.copyOf(columns);
        this.size = size;
        this.position = position;
        this.flaws = List.copyOf(flaws);
        guesses = List.of();
        this.raw = raw;
        this.origin = origin;
    }

    private Records(Records same, int partition, List<Guess> guesses) {
        this.partition = partition;
        this.guesses = List.copyOf(guesses);
        watermark = same.watermark;
        interruption = same.interruption;
        columns = same.columns;
        size = same.size;
        position = same.position;
        flaws = same.flaws;
        raw = same.raw;
        origin = same.origin;
    }

    public static Records none() {
        return new Records(List.of(), new long[0], List.of(), row -> "", "");
    }

    /** No records, but word that rows may have been sent, between the last and the next, which will never be read. */
    public static Records interruption(String reason) {
        return new Records(List.of(), 0, row -> 0, List.of(), row -> "", "", 0, reason, EventTime.BEGINNING);
    }

    /** The reason, if this is an {@link #interruption(String)}. */
    public Optional<String> interruption() {
        return Optional.ofNullable(interruption);
    }

    /** The same, from a partition of the source. They are numbered from 0. */
    public Records in(int number) {
        return new Records(this, number, guesses);
    }

    /** The same, with these guesses, in order of their rows. */
    public Records with(List<Guess> guessed) {
        return new Records(this, partition, guessed);
    }

    /** No records, but word that no later one has an earlier time. */
    public static Records reaching(long watermark) {
        return new Records(List.of(), 0, row -> 0, List.of(), row -> "", "", 0, null, watermark);
    }

    /** The time of {@link #reaching}, or else {@link EventTime#BEGINNING}. */
    public long watermark() {
        return watermark;
    }

    /** Whether it has neither records nor word of anything. */
    public boolean isNone() {
        return size() == 0 && interruption == null && watermark == EventTime.BEGINNING;
    }

    public int partition() {
        return partition;
    }

    public int size() {
        return size;
    }

    public List<Column> columns() {
        return columns;
    }

    public long position(int row) {
        return position.applyAsLong(row);
    }

    /** A copy of every record's position. */
    public long[] positions() {
        return IntStream.range(0, size).mapToLong(position).toArray();
    }

    public List<Flaw> flaws() {
        return flaws;
    }

    public List<Guess> guesses() {
        return guesses;
    }

    public String raw(int row) {
        return raw.apply(row);
    }

    public String origin() {
        return origin;
    }
}
