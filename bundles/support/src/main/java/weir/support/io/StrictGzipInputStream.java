package weir.support.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Unpacks all members of a gzip archive. It fails where the JDK's stream takes a damaged or cut member for the end. */
public final class StrictGzipInputStream extends GZIPInputStream {
    private static final int BUFFER = 64 << 10;
    private static final int TRAILER = 8;

    private final Counted stored;
    private long inflatedUpTo;

    public StrictGzipInputStream(InputStream in) throws IOException {
        this(new Counted(in));
    }

    private StrictGzipInputStream(Counted stored) throws IOException {
        super(stored, BUFFER);
        this.stored = stored;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        inflatedUpTo = stored.count;
    }

    /** @throws ZipException if anything but its trailer follows the last member that could be read */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        if (count < 0 && (inf.getRemaining() + stored.count - inflatedUpTo != TRAILER || stored.read() >= 0)) {
            throw new ZipException("a member of the gzip archive is damaged or cut short");
        }
        return count;
    }

    private static final class Counted extends FilterInputStream {
        long count;

        Counted(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            int next = in.read();
            count += next < 0 ? 0 : 1;
            return next;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read = in.read(into, offset, length);
            count += Math.max(0, read);
            return read;
        }

        /** Or else a pause between two members is taken for the end. */
        @Override
        public int available() {
            return 1;
        }
    }
}
