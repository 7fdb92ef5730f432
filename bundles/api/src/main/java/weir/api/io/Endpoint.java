package weir.api.io;

import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plugin.Options;
import weir.api.plugin.Surroundings;

/** A stream, a table or a sink, as its transport and its format see it. */
@ProviderType
public interface Endpoint extends Surroundings {
    String name();

    /** All of its options, with variables filled in. The engine refuses those that nobody involved has declared. */
    Options options();

    /** What its paths are relative to. */
    Path folder();

    /** The format that the {@code format} option names, or else the one for this file name's extension, or else CSV. */
    Format format(String fileName);
}
