package weir.engine.runtime.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What all who write to disk must know of it. */
public final class DurableFileOperations {
    /** Java tells of a full disk in the system's words alone. */
    private static final Pattern FULL = Pattern.compile("(?i)no space left|not enough space|quota exceeded");

    private DurableFileOperations() {}

    public static boolean isFull(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException
                    && FULL.matcher(String.valueOf(cause.getMessage())).find()) {
                return true;
            }
        }
        return false;
    }

    /** What a status says while a folder cannot be written. */
    public static String troubleWith(Path folder, IOException failure) {
        return isFull(failure)
                ? "the disk of " + folder + " is full; intake goes on when there is room"
                : folder + " cannot be written (" + failure + "); intake goes on when it can";
    }

    /** Makes a folder that only its owner can enter, where the system has such a thing. */
    public static Path privateFolder(Path folder) throws IOException {
        Files.createDirectories(folder);
        if (Files.getFileStore(folder).supportsFileAttributeView(PosixFileAttributeView.class)) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
        return folder;
    }

    /** Makes the names in a folder durable. */
    public static void syncNames(Path folder) {
        boolean interrupted = Thread.interrupted();
        try (var channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException unsupported) {
            // Windows cannot open a folder, and keeps its names in a log of its own.
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** In the order of their names. */
    public static List<Path> list(Path folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    public static Path numbered(Path folder, long number, String suffix) {
        return folder.resolve(String.format(Locale.ROOT, "%015d", number) + suffix);
    }

    public static long numberOf(Path file) throws IOException {
        try {
            return Long.parseLong(file.getFileName().toString().replaceFirst("\\..*", ""));
        } catch (NumberFormatException foreign) {
            throw new IOException(file + " is not named by a number; move it away", foreign);
        }
    }
}
