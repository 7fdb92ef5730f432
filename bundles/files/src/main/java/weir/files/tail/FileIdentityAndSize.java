package weir.files.tail;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A regular file as it was found at one moment.
 *
 * @param key stays the same when the file is renamed
 */
record FileIdentityAndSize(Path path, String key, long size, FileTime modified) {
    private static final String STAMP = "([-_.]\\d[-_.:T\\d]*)?";

    /** Empty if nothing is there, or no regular file. */
    static Optional<FileIdentityAndSize> of(Path path) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            Object key = Objects.requireNonNullElse(file.fileKey(), file.creationTime());
            return file.isRegularFile()
                    ? Optional.of(new FileIdentityAndSize(path, key.toString(), file.size(), file.lastModifiedTime()))
                    : Optional.empty();
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        }
    }

    /** The files in the folder of a path. */
    static List<FileIdentityAndSize> beside(Path path) throws IOException {
        var found = new ArrayList<FileIdentityAndSize>();
        try (DirectoryStream<Path> entries =
                Files.newDirectoryStream(requireNonNull(path.toAbsolutePath().getParent()))) {
            for (Path entry : entries) {
                of(path.resolveSibling(entry.getFileName())).ifPresent(found::add);
            }
        } catch (NoSuchFileException | AccessDeniedException unlisted) {
            return List.of();
        }
        return found;
    }

    /** Whether it is named as rotation would name another: {@code a.csv.1}, {@code a.csv.2.gz} or {@code a-2024-05-01.csv}. */
    boolean isRotationOf(Path other) {
        String original = other.getFileName().toString();
        int dot = original.contains(".") ? original.lastIndexOf('.') : original.length();
        String name = path.getFileName().toString();
        return !name.equals(original)
                && name.startsWith(original.substring(0, dot))
                && name.substring(dot)
                        .matches(STAMP + Pattern.quote(original.substring(dot)) + STAMP + "(\\.(gz|bz2|xz|zst))?");
    }
}
