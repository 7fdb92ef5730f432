package weir.files.read;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import weir.api.io.Decoder;
import weir.files.path.PathOptionParser;
import weir.support.io.StrictGzipInputStream;

/** One file or pipe, unpacked if its first bytes are gzip's. */
final class FileDecoderInput implements Decoder.Input {
    private static final byte[] GZIP_SIGNATURE = {0x1F, (byte) 0x8B};

    private final String name;
    private final ByteOpener bytes;
    private final long size;
    private final List<Decoder.Input> family;
    private boolean opened;
    private volatile long consumed;

    @FunctionalInterface
    private interface ByteOpener {
        InputStream open() throws IOException;
    }

    private FileDecoderInput(String name, ByteOpener bytes, long size, List<Decoder.Input> family) {
        this.name = name;
        this.bytes = bytes;
        this.size = size;
        this.family = family;
    }

    static FileDecoderInput standardInput() {
        return new FileDecoderInput("standard input", new PipeInput(() -> System.in, false)::open, -1, List.of());
    }

    /** @param family the list that this file and those like it will be in by the time they are read */
    static FileDecoderInput of(Path path, String name, List<Decoder.Input> family) throws IOException {
        if (Files.isRegularFile(path)) {
            return new FileDecoderInput(name, () -> Files.newInputStream(path), Files.size(path), family);
        }
        return new FileDecoderInput(
                name, new PipeInput(() -> new FileInputStream(path.toFile()), true)::open, -1, List.of());
    }

    @Override
    public String name() {
        return name;
    }

    /** The first stream is the one that counts as progress. The others look ahead. */
    @Override
    public InputStream open() throws IOException {
        if (size >= 0 && size < GZIP_SIGNATURE.length && PathOptionParser.isGzipped(name)) {
            throw new EOFException();
        }
        InputStream stored = opened ? bytes.open() : new CountingStream(bytes.open());
        opened = true;
        return unpacked(stored);
    }

    static InputStream unpacked(InputStream stored) throws IOException {
        var in = new PushbackInputStream(stored, GZIP_SIGNATURE.length);
        try {
            byte[] first = in.readNBytes(GZIP_SIGNATURE.length);
            in.unread(first);
            return Arrays.equals(first, GZIP_SIGNATURE) ? new StrictGzipInputStream(in) : in;
        } catch (IOException failure) {
            in.close();
            throw failure;
        }
    }

    @Override
    public boolean isRepeatable() {
        return true;
    }

    @Override
    public List<Decoder.Input> family() {
        return family.isEmpty() ? List.of(this) : family;
    }

    /** In bytes as they are stored; negative for a pipe. */
    long size() {
        return size;
    }

    long consumed() {
        return consumed;
    }

    private final class CountingStream extends FilterInputStream {
        private long count;

        CountingStream(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read = in.read(into, offset, length);
            count += Math.max(0, read);
            consumed = count;
            return read;
        }
    }
}
