package weir.files.write;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import weir.api.data.Batch;
import weir.api.io.Encoder;
import weir.files.path.PathOptionParser;

/** A file that is there when a sink opens: whether rows can be added to it, and where. */
final class SinkFileAppendCheck {
    private static final int BUFFER = 64 << 10;

    private final Path path;
    private final FileEncoders encoders;
    private final boolean gzipped;
    private final Encoder encoder;
    private final byte[] header;
    private final byte[] empty;
    private final byte[] ending;
    private final int lastOfRow;

    SinkFileAppendCheck(Path path, FileEncoders encoders) throws IOException {
        this.path = path;
        this.encoders = encoders;
        gzipped = encoders.gzipped();
        Batch row = encoders.anyRow();
        var sample = new ByteArrayOutputStream();
        encoders.atStart(sample).finish();
        empty = sample.toByteArray();
        sample.reset();
        encoder = encoders.atStart(sample);
        encoder.write(row.slice(0, 0));
        encoder.flush();
        header = sample.toByteArray();
        encoder.write(row);
        encoder.flush();
        lastOfRow = sample.size() == 0 ? -1 : sample.toByteArray()[sample.size() - 1] & 0xFF;
        sample.reset();
        encoder.finish();
        ending = sample.toByteArray();
    }

    /** Whether it has no more after an offset than a sink writes when it is closed. */
    boolean endsAt(long offset) throws IOException {
        byte[] closing = encoders.stored(offset == 0 ? empty : ending);
        long rest = Files.size(path) - offset;
        return rest == 0 || (rest == closing.length && endsWith(closing));
    }

    /** Where its last row ends. Empty if it has other columns, or ends in the middle of a row. */
    OptionalLong endOfRows() throws IOException {
        if (endsAt(0)) {
            return OptionalLong.of(0);
        }
        try {
            if (!hasSameColumns()) {
                return OptionalLong.empty();
            }
            int last = lastByte();
            long size = Files.size(path);
            if (ending.length > 0 && endsWith(encoders.stored(ending))) {
                return OptionalLong.of(size - encoders.stored(ending).length);
            }
            return last == lastOfRow ? OptionalLong.of(size) : OptionalLong.empty();
        } catch (EOFException | ZipException cut) {
            return OptionalLong.empty();
        }
    }

    /** Renames {@code out.csv} to the first of {@code out.1.csv}, {@code out.2.csv} and so on that is free, and gives that name. */
    String moveAside() throws IOException {
        Path real = path.toRealPath();
        String name = String.valueOf(real.getFileName());
        int dot = PathOptionParser.contentName(name).lastIndexOf('.');
        int split = dot > 0 ? dot : PathOptionParser.contentName(name).length();
        for (int number = 1; ; number++) {
            String other = name.substring(0, split) + "." + number + name.substring(split);
            try {
                Files.move(real, real.resolveSibling(other));
                return other;
            } catch (FileAlreadyExistsException taken) {
                // The next number may be free.
            }
        }
    }

    private boolean hasSameColumns() throws IOException {
        try (var file = new FileInputStream(path.toFile());
                InputStream in = gzipped ? new GZIPInputStream(file) : file) {
            return header.length > 0
                    ? Arrays.equals(in.readNBytes(header.length), header)
                    : encoder.hasSameColumnsAs(in);
        }
    }

    /** An archive is read whole, since nothing else shows that its last member is. */
    private int lastByte() throws IOException {
        try (var file = new FileInputStream(path.toFile());
                InputStream in = gzipped ? new GZIPInputStream(file, BUFFER) : file) {
            in.skipNBytes(gzipped ? 0 : Files.size(path) - 1);
            var buffer = new byte[BUFFER];
            int last = -1;
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                last = buffer[count - 1] & 0xFF;
            }
            return last;
        }
    }

    private boolean endsWith(byte[] bytes) throws IOException {
        try (var file = new RandomAccessFile(path.toFile(), "r")) {
            var last = new byte[(int) Math.min(bytes.length, file.length())];
            file.seek(file.length() - last.length);
            file.readFully(last);
            return Arrays.equals(last, bytes);
        }
    }
}
