package weir.files.parts;

import java.util.List;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * What the last commit to a folder has made final. Storing it is that commit.
 *
 * @param replaces whether the files of earlier runs have yet to be removed
 * @param nextNumber that of the next file to be begun
 * @param ending the bytes that close each of the files
 * @param files those that have yet to get their names. One that is gone has got its own
 */
record FolderCommit(Position position, boolean replaces, long nextNumber, byte[] ending, List<HiddenFile> files) {
    private static final int VERSION = 1;

    /**
     * Where a sink stands.
     *
     * @param writer tells its query from all others, and stays the same after a restart
     * @param commits those that had rows
     */
    record Position(String writer, long commits) {}

    /**
     * @param name its final path within the folder
     * @param length of its committed rows
     */
    record HiddenFile(String hiddenName, String name, long length) {}

    byte[] toBytes() {
        var out = new StateWriter();
        out.writeInt(VERSION);
        out.writeString(position.writer);
        out.writeLong(position.commits);
        out.writeBoolean(replaces);
        out.writeLong(nextNumber);
        out.writeBytes(ending);
        out.writeList(files, file -> {
            out.writeString(file.hiddenName);
            out.writeString(file.name);
            out.writeLong(file.length);
        });
        return out.toBytes();
    }

    static FolderCommit of(byte[] bytes) {
        var in = new StateReader(bytes, VERSION);
        if (in.readInt() != VERSION) {
            throw new IllegalArgumentException("an unknown version");
        }
        return new FolderCommit(
                new Position(in.readString(), in.readLong()),
                in.readBoolean(),
                in.readLong(),
                in.readBytes(),
                in.readList(() -> new HiddenFile(in.readString(), in.readString(), in.readLong())));
    }

    FolderCommit withEarlierFilesRemoved() {
        return new FolderCommit(position, false, nextNumber, ending, files);
    }
}
