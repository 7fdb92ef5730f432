package weir.files.tail;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import weir.files.read.LiveByteSource;

/**
 * The bytes of an open file, from its start, under whatever name it has by now. Each read takes in the last bytes of the one before,
 * and so notices a truncation even if the file has since grown past that place.
 *
 * <p>It uses no channel, which an interrupt would close.
 */
final class TailedFileByteSource implements LiveByteSource {
    private static final int SEAM = 1024;

    private final RandomAccessFile file;
    private ChecksummedLength mark = ChecksummedLength.START;
    private long limit;
    private boolean ends;

    /** A length of a file, with the checksum of the bytes just before it. */
    record ChecksummedLength(long length, long checksum) {
        static final ChecksummedLength START = new ChecksummedLength(0, 0);
    }

    /** The bytes that were read are no longer there. */
    static final class TruncatedException extends IOException {
        private static final long serialVersionUID = 1;
    }

    private TailedFileByteSource(RandomAccessFile file) {
        this.file = file;
    }

    /** Empty if the file is no longer where it was sighted. */
    static Optional<TailedFileByteSource> open(FileIdentityAndSize snapshot) throws IOException {
        RandomAccessFile file;
        try {
            file = new RandomAccessFile(snapshot.path().toFile(), "r");
        } catch (FileNotFoundException failure) {
            if (!isThere(snapshot)) {
                return Optional.empty();
            }
            throw Files.isReadable(snapshot.path())
                    ? failure
                    : new AccessDeniedException(snapshot.path().toString());
        }
        if (!isThere(snapshot)) {
            file.close();
            return Optional.empty();
        }
        return Optional.of(new TailedFileByteSource(file));
    }

    /** Whether the file still has the bytes that a mark was taken from. */
    boolean has(ChecksummedLength earlier) throws IOException {
        return readFrom(earlier, 0) != null;
    }

    /** How far it has been read. */
    ChecksummedLength mark() {
        return mark;
    }

    long length() throws IOException {
        return file.length();
    }

    /** Gives no bytes past a length, for now. */
    void stopAt(long length) {
        limit = length;
    }

    /** Makes the place where it next runs dry its end. */
    void end() {
        ends = true;
    }

    @Override
    public @Nullable ByteBuffer next() throws IOException {
        ByteBuffer bytes = readFrom(mark, (int) Math.max(0, Math.min(CHUNK, limit - mark.length)));
        if (bytes == null) {
            throw new TruncatedException();
        }
        mark = new ChecksummedLength(mark.length + bytes.remaining(), checksum(bytes, bytes.limit()));
        return ends && !bytes.hasRemaining() ? null : bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Null if the bytes before the mark have changed. */
    private @Nullable ByteBuffer readFrom(ChecksummedLength from, int most) throws IOException {
        int seam = (int) Math.min(SEAM, from.length);
        var bytes = new byte[seam + most];
        file.seek(from.length - seam);
        int count = Math.max(0, file.read(bytes));
        return count < seam || checksum(ByteBuffer.wrap(bytes), seam) != from.checksum
                ? null
                : ByteBuffer.wrap(bytes, seam, count - seam);
    }

    private static long checksum(ByteBuffer bytes, int end) {
        var sum = new CRC32();
        sum.update(bytes.slice(Math.max(0, end - SEAM), Math.min(SEAM, end)));
        return sum.getValue();
    }

    private static boolean isThere(FileIdentityAndSize snapshot) throws IOException {
        return FileIdentityAndSize.of(snapshot.path())
                .filter(now -> now.key().equals(snapshot.key()))
                .isPresent();
    }
}
