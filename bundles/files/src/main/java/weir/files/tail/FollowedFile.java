package weir.files.tail;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.problem.RunException;
import weir.files.read.DecodersByFileExtension;
import weir.files.read.NonBlockingDecoder;

/**
 * One file of a tail, through renames and truncations. It can be closed at any time: reading on decodes it from its start again, which
 * brings back its header and its line numbers, and passes over the records that were given out.
 */
final class FollowedFile implements Closeable {
    private static final int SKIPPED_AT_ONCE = 4096;

    private final DecodersByFileExtension decoders;
    private final Path origin;
    private final String name;
    private FileIdentityAndSize seen;
    private long records;
    private TailedFileByteSource.ChecksummedLength mark;
    private boolean drained;
    private long fragment;
    private String doubt;
    private @Nullable OpenedFile opened;
    private long toSkip;
    private long limit;
    private boolean due;
    private boolean changed;
    private boolean ended;
    private boolean hasStalled;
    private boolean isSuperseded;
    private long grewAt = System.nanoTime();

    private record OpenedFile(TailedFileByteSource file, NonBlockingDecoder decoder) {}

    FollowedFile(TailOffset offset, String name, DecodersByFileExtension decoders) {
        this.decoders = decoders;
        this.name = name;
        origin = offset.origin();
        seen = offset.seen();
        records = offset.records();
        mark = offset.mark();
        drained = offset.drained();
        fragment = offset.fragment();
        doubt = offset.doubt();
    }

    TailOffset offset() {
        return new TailOffset(origin, seen, records, mark, drained, fragment, doubt);
    }

    String name() {
        return name;
    }

    Path origin() {
        return origin;
    }

    FileIdentityAndSize seen() {
        return seen;
    }

    boolean isOpen() {
        return opened != null;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Whether all that it was last seen to hold has been given out, but for a line that is unfinished. */
    boolean isCaughtUp() {
        return !due && !changed && doubt.isEmpty() && mark.length() >= seen.size() && drained;
    }

    /** For how long it has neither grown nor moved, in nanoseconds. */
    long quiet() {
        return System.nanoTime() - grewAt;
    }

    /** The number of its last line if that is unfinished, the first time that this is so. */
    OptionalLong stalledLine() {
        OptionalLong line = fragment == 0 || hasStalled ? OptionalLong.empty() : OptionalLong.of(fragment);
        hasStalled |= line.isPresent();
        return line;
    }

    /** Has the next reads that reach their goal end with an interruption, if that is in the middle of a line. */
    void doubtIfUnfinished() {
        isSuperseded = true;
    }

    void see(FileIdentityAndSize now) {
        if (!now.equals(seen)) {
            changed = true;
            grewAt = System.nanoTime();
        }
        if (now.size() < seen.size() && now.size() >= mark.length()) {
            doubt = truncation();
        }
        seen = now;
    }

    /** Notes that it has left the location. */
    void leave() {
        grewAt = System.nanoTime();
    }

    /** Whether another file starts with all that was read of this one, as a longer copy that has replaced it does. */
    boolean goesOnIn(FileIdentityAndSize other) throws IOException {
        try (TailedFileByteSource file = TailedFileByteSource.open(other).orElse(null)) {
            return file != null && records > 0 && file.has(mark);
        }
    }

    void doubt(String reason) {
        doubt = reason;
    }

    /** Sets the goal of the next reads: the size that it was last seen to have, or if it is out of sight, that which it has now. */
    void aim(boolean inSight) throws IOException {
        due = !isCaughtUp() || (!inSight && opened != null);
        changed = false;
        limit = inSight || opened == null ? seen.size() : opened.file.length();
    }

    /** Makes the next reads its last. */
    void end() {
        if (opened == null) {
            ended = true;
        } else {
            opened.file.end();
        }
    }

    /** Records, an interruption, or none once it has reached its goal. */
    Records read(int most) throws IOException {
        if (!doubt.isEmpty()) {
            String reason = doubt;
            doubt = "";
            return Records.interruption(reason);
        }
        try {
            OpenedFile reading = due && !ended ? open() : null;
            Records read = reading == null ? Records.none() : readOn(reading, most);
            due = read.size() > 0;
            if (!due && isSuperseded) {
                isSuperseded = false;
                return fragment == 0 ? read : Records.interruption(name + " was rotated in the middle of a line");
            }
            return read;
        } catch (TailedFileByteSource.TruncatedException truncated) {
            close();
            records = 0;
            mark = TailedFileByteSource.ChecksummedLength.START;
            drained = false;
            fragment = 0;
            return Records.interruption(truncation());
        }
    }

    @Override
    public void close() throws IOException {
        OpenedFile open = opened;
        opened = null;
        if (open != null) {
            open.decoder.close();
        }
    }

    private String truncation() {
        return name + " was truncated, and rows that were written just before may be lost";
    }

    /** Null if it has moved since it was last seen. */
    private @Nullable OpenedFile open() throws IOException {
        if (opened == null) {
            TailedFileByteSource file = TailedFileByteSource.open(seen).orElse(null);
            if (file == null) {
                changed = true;
                return null;
            }
            opened = new OpenedFile(file, decoders.follow(file, name));
            toSkip = records;
            if (!file.has(mark)) {
                throw new TailedFileByteSource.TruncatedException();
            }
        }
        return opened;
    }

    private Records readOn(OpenedFile reading, int most) throws IOException {
        reading.file.stopAt(limit);
        Records read;
        boolean skipping;
        do {
            skipping = toSkip > 0;
            read = reading.decoder.read(skipping ? (int) Math.min(SKIPPED_AT_ONCE, toSkip) : most);
            if (read == null) {
                ended = true;
                close();
                return Records.none();
            }
            toSkip -= skipping ? read.size() : 0;
        } while (skipping && read.size() > 0);
        if (toSkip < 0) {
            throw new RunException(
                    name + ": cannot be read on after record " + records + ", since its format gave several at once");
        }
        if (reading.file.mark().length() > mark.length()) {
            mark = reading.file.mark();
            grewAt = System.nanoTime();
        }
        records += read.size();
        drained = read.size() == 0;
        fragment = drained ? reading.decoder.unfinishedLine() : 0;
        return read;
    }
}
