package weir.api.syntax;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Reads scripts as editors save them, in whatever encoding. */
public final class ScriptFile {
    /** The setting that bounds a script's length. */
    public static final Parameter MAX_SIZE =
            Parameter.withDefault("max_script_size", Parameter.Kind.SIZE, "4 MB", "how long a script may be");

    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 16;

    private ScriptFile() {}

    /**
     * Reads a script, but never more of it than {@link #MAX_SIZE} allows.
     *
     * @throws ScriptException if it cannot be read or is too long
     */
    public static Script read(Path file, Options settings) {
        var place = new Place(file.toString(), 0, 0, "");
        if (Files.isDirectory(file)) {
            throw new ScriptException(place, "this is a folder; name a script in it");
        }
        int limit = (int) Math.min(settings.size(MAX_SIZE), LONGEST_ARRAY);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw new ScriptException(
                        place,
                        "the script is longer than max_script_size, which is " + settings.text(MAX_SIZE)
                                + "; if it really is a script, raise that with --set");
            }
            Path folder = requireNonNull(file.toAbsolutePath().getParent());
            return new Script(file.toString(), decode(bytes), folder);
        } catch (NoSuchFileException missing) {
            throw new ScriptException(place, "there is no such script");
        } catch (AccessDeniedException denied) {
            throw new ScriptException(place, "you have no permission to read this script");
        } catch (IOException failure) {
            throw new ScriptException(place, "cannot read the script: " + failure.getMessage());
        }
    }

    /** The text of any file that an editor saved, without its byte-order mark. */
    public static String decode(byte[] bytes) {
        return new String(bytes, EncodingDetector.of(bytes)).replaceFirst("^\\uFEFF", "");
    }
}
