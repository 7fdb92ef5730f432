package weir.files.tail;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import weir.files.path.PathOptionParser;

/**
 * How far one followed file has been read.
 *
 * @param origin its path when it was first found, which gives its name and its format
 * @param records how many have been given out
 * @param mark how far its bytes were read for those
 * @param drained whether those bytes hold no further record
 * @param fragment the number of the unfinished line that they end in, or else 0
 * @param doubt an interruption that is yet to be given out, or else empty
 */
record TailOffset(
        Path origin,
        FileIdentityAndSize seen,
        long records,
        TailedFileByteSource.ChecksummedLength mark,
        boolean drained,
        long fragment,
        String doubt) {
    private static final byte VERSION = 2;

    /** @param folder that of the script. If it has moved since, the files are looked for where they would have moved with it */
    static List<TailOffset> allIn(byte[] bytes, Path folder) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (in.readByte() != VERSION) {
            throw new IOException("its saved position is of an unknown version");
        }
        var offsets = new ArrayList<TailOffset>();
        while (in.available() > 0) {
            offsets.add(new TailOffset(
                    folder.resolve(in.readUTF()),
                    new FileIdentityAndSize(
                            folder.resolve(in.readUTF()),
                            in.readUTF(),
                            in.readLong(),
                            FileTime.from(in.readLong(), TimeUnit.NANOSECONDS)),
                    in.readLong(),
                    new TailedFileByteSource.ChecksummedLength(in.readLong(), in.readLong()),
                    in.readBoolean(),
                    in.readLong(),
                    in.readUTF()));
        }
        return offsets;
    }

    static byte[] toBytes(List<TailOffset> offsets, PathOptionParser location) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            for (TailOffset offset : offsets) {
                offset.writeTo(out, location);
            }
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }

    private void writeTo(DataOutputStream out, PathOptionParser location) throws IOException {
        out.writeUTF(location.nameOf(origin));
        out.writeUTF(location.nameOf(seen.path()));
        out.writeUTF(seen.key());
        out.writeLong(seen.size());
        out.writeLong(seen.modified().to(TimeUnit.NANOSECONDS));
        out.writeLong(records);
        out.writeLong(mark.length());
        out.writeLong(mark.checksum());
        out.writeBoolean(drained);
        out.writeLong(fragment);
        out.writeUTF(doubt);
    }
}
