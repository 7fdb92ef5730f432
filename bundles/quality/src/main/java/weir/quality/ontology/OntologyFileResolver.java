package weir.quality.ontology;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ScriptFile;

/** Opens the files that an ontology names: those in its own folder tree, and the shipped ones. */
public final class OntologyFileResolver {
    public static final Parameter MAX_SIZE = Parameter.withDefault(
            "max_ontology_size", Parameter.Kind.SIZE, "8 MB", "how long an ontology may be, with all that it reads");

    static final String SHIPPED = "urn:weir:";

    private static final Pattern SHIPPED_NAME = Pattern.compile(SHIPPED + "([a-z]+)#?");

    private final Path root;
    private final Options settings;
    private long bytesLeft;

    OntologyFileResolver(Path ontology, Options settings) {
        this.settings = settings;
        bytesLeft = Math.min(settings.size(MAX_SIZE), Integer.MAX_VALUE / 2);
        root = Objects.requireNonNull(ontology.toAbsolutePath().normalize().getParent());
    }

    OntologyFile read(Path file, Place asked) {
        if (!Files.isRegularFile(file)) {
            throw new ScriptException(
                    asked, "there is no file " + file + "; paths are relative to the file that names them");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((int) bytesLeft + 1);
            bytesLeft -= bytes.length;
            if (bytesLeft < 0) {
                throw new ScriptException(
                        asked,
                        "with " + file + ", the ontology is longer than max_ontology_size, which is "
                                + settings.text(MAX_SIZE)
                                + "; keep in it only what the metrics need, or raise that");
            }
            return new OntologyFile(file.normalize().toString(), ScriptFile.decode(bytes), Optional.of(file));
        } catch (IOException failure) {
            throw new ScriptException(asked, "cannot read " + file + " (" + failure + "); check its permissions");
        }
    }

    static Optional<OntologyFile> shipped(String iri) {
        Matcher name = SHIPPED_NAME.matcher(iri);
        if (!name.matches()) {
            return Optional.empty();
        }
        try (InputStream in = OntologyFileResolver.class.getResourceAsStream(name.group(1) + ".ttl")) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new OntologyFile(
                            SHIPPED + name.group(1),
                            new String(in.readAllBytes(), StandardCharsets.UTF_8),
                            Optional.empty()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /**
     * A file that a document names by a relative path or a {@code file:} IRI.
     *
     * @param what the words that name it, for a refusal
     */
    public OntologyFile open(String reference, OntologyFile from, String what, Place asked) {
        Path file = locate(reference, from).orElse(null);
        if (file == null || !isInside(file)) {
            throw new ScriptException(
                    asked,
                    what + " of " + reference
                            + " is refused: an ontology reads nothing but files in its own folder tree, and never the network; copy the file into "
                            + root);
        }
        return read(file, asked);
    }

    private static Optional<Path> locate(String reference, OntologyFile from) {
        try {
            if (reference.startsWith("file:")) {
                return Optional.of(Path.of(URI.create(reference)));
            }
            return reference.matches("[A-Za-z][A-Za-z0-9+.-]+:.*")
                    ? Optional.empty()
                    : from.file().map(file -> file.resolveSibling(reference));
        } catch (IllegalArgumentException noPath) {
            return Optional.empty();
        }
    }

    /** A link must not lead out either. */
    private boolean isInside(Path file) {
        try {
            return file.toAbsolutePath().normalize().startsWith(root)
                    && (!Files.exists(file) || file.toRealPath().startsWith(root.toRealPath()));
        } catch (IOException unreadable) {
            return false;
        }
    }
}
