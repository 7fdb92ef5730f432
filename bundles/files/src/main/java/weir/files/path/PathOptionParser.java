package weir.files.path;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.ZipException;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;

/**
 * What the {@code path} option names.
 *
 * @param text as the user wrote it
 * @param folder what it is relative to
 */
public record PathOptionParser(String text, Path folder) {
    public static final Parameter PATH = Parameter.required(
            "path", Parameter.Kind.TEXT, "a file, which may be gzipped, a glob, a folder, or - for standard input");

    private static final String GZIP = ".gz";

    public static PathOptionParser of(Endpoint endpoint) {
        var location = new PathOptionParser(endpoint.options().text(PATH), endpoint.folder());
        if (location.text.isBlank() || location.text.matches("\\w{2,}://.*") || location.text.indexOf(0) >= 0) {
            throw endpoint.options().wrong(PATH, "a path on this machine");
        }
        return location;
    }

    public boolean isStandardInput() {
        return text.equals("-");
    }

    public Path path() {
        try {
            return folder.resolve(text);
        } catch (InvalidPathException invalid) {
            throw new RunException(text + ": is no valid path: " + invalid.getReason(), invalid);
        }
    }

    /** What messages call a file that was found here: its path as the user would write it. */
    public String nameOf(Path file) {
        return Path.of(text).isAbsolute() || !file.startsWith(folder)
                ? file.toString()
                : file.subpath(folder.toString().isEmpty() ? 0 : folder.getNameCount(), file.getNameCount())
                        .toString();
    }

    public static boolean isGzipped(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(GZIP);
    }

    /** The last part of a path, without the extension that only says how it is packed. */
    public static String contentName(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        return isGzipped(name) ? name.substring(0, name.length() - GZIP.length()) : name;
    }

    /** @param verb "read" or "written" */
    public static RunException failure(String name, String verb, IOException cause) {
        if (verb.equals("read") && (cause instanceof ZipException || cause instanceof EOFException)) {
            return new RunException(name + ": the gzip archive is damaged or cut short", cause);
        }
        String reason = cause instanceof AccessDeniedException
                ? "permission is denied"
                : cause instanceof NoSuchFileException ? "it does not exist" : String.valueOf(cause.getMessage());
        return new RunException(name + ": cannot be " + verb + ": " + reason, cause);
    }
}
