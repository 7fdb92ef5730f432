package weir.engine.session;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.engine.runtime.store.SessionDataFolder;

/** Scripts at URLs. Plug-ins read files, so the resources beside a packed script are copied to a folder of the session's. */
final class ScriptUrlLoader {
    private final Function<URL, List<URL>> neighbours;
    private final @Nullable SessionDataFolder dataFolder;
    private final Set<Path> folders = ConcurrentHashMap.newKeySet();

    /** @param neighbours gives the resources in and below the folder of one in a bundle, and none for any other URL */
    ScriptUrlLoader(Function<URL, List<URL>> neighbours, @Nullable SessionDataFolder dataFolder) {
        this.dataFolder = dataFolder;
        this.neighbours = neighbours;
    }

    Script read(URL script, Options settings) {
        try {
            if (script.getProtocol().equals("file")) {
                return ScriptFile.read(Path.of(script.toURI()), settings);
            }
            Path folder = newFolder();
            String base = script.getPath().substring(0, script.getPath().lastIndexOf('/') + 1);
            Path own = copy(script, base, folder);
            for (URL other : script.getProtocol().equals("jar") ? inJar(script) : neighbours.apply(script)) {
                if (!other.getPath().matches(".*(/|\\.class|\\.jar)")
                        && !other.getPath().equals(script.getPath())) {
                    copy(other, base, folder);
                }
            }
            return new Script(
                    own.getFileName().toString(), ScriptFile.read(own, settings).text(), folder);
        } catch (IOException | URISyntaxException | IllegalArgumentException failure) {
            throw new ScriptException(new Place(script.getPath(), 0, 0, ""), "cannot read the script: " + failure);
        }
    }

    /** A checkpoint's plans name these files, so where there are checkpoints, the files must last as long. */
    private Path newFolder() throws IOException {
        if (dataFolder != null) {
            return Files.createTempDirectory(
                    Files.createDirectories(dataFolder.folder().resolve("resources")), "");
        }
        Path folder = Files.createTempDirectory("weir-resources-");
        folders.add(folder);
        return folder;
    }

    void delete() {
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            } catch (IOException | UncheckedIOException gone) {
                // The system may sweep its temporary folder during a long run.
            }
        }
        folders.clear();
    }

    private static List<URL> inJar(URL script) throws IOException {
        var connection = (JarURLConnection) script.openConnection();
        connection.setUseCaches(false);
        String entry = connection.getEntryName();
        String folder = entry.substring(0, entry.lastIndexOf('/') + 1);
        var found = new ArrayList<URL>();
        try (JarFile jar = connection.getJarFile()) {
            for (JarEntry other : Collections.list(jar.entries())) {
                if (other.getName().startsWith(folder)) {
                    String relative =
                            URLEncoder.encode(other.getName().substring(folder.length()), StandardCharsets.UTF_8);
                    found.add(
                            new URL(script, "./" + relative.replace("%2F", "/").replace("+", "%20")));
                }
            }
        }
        return found;
    }

    private static Path copy(URL resource, String base, Path folder) throws IOException {
        String name = resource.getPath().startsWith(base) ? resource.getPath().substring(base.length()) : "..";
        boolean encoded = resource.getProtocol().equals("jar");
        Path file = folder.resolve(encoded ? URLDecoder.decode(name.replace("+", "%2B"), StandardCharsets.UTF_8) : name)
                .normalize();
        if (!file.startsWith(folder)) {
            throw new IOException(resource.getPath() + " lies outside the script's folder");
        }
        Files.createDirectories(file.getParent());
        URLConnection connection = resource.openConnection();
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }
}
