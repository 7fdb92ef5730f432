package weir.launcher.felix;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import weir.api.problem.RunException;

/** A folder with {@code lib/} and {@code bundles/}, which has a folder of bundles for each feature. */
public record WeirInstallationFolder(Path home) {
    /** The API is on the class path, so that the program and the bundles share its classes. It is not installed. */
    private static final String API = "weir-api.jar";

    /** The features that only some commands need. */
    private static final Set<String> TOOLS = Set.of("shell", "init", "web", "jetty");

    public WeirInstallationFolder {
        if (!Files.isRegularFile(home.resolve("bundles/core").resolve(API))) {
            throw new RunException(home + " is not a distribution of Weir: it has no bundles/core/" + API);
        }
    }

    /** The one that the system property {@code weir.home} names, or else the one whose {@code lib/} holds this class. */
    public static WeirInstallationFolder locate() {
        String named = System.getProperty("weir.home");
        if (named != null) {
            return new WeirInstallationFolder(Path.of(named));
        }
        try {
            Path jar = Path.of(WeirInstallationFolder.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return new WeirInstallationFolder(jar.resolve("../..").normalize());
        } catch (URISyntaxException notAFile) {
            throw new RunException("cannot find Weir's distribution; name it with -Dweir.home=FOLDER", notAFile);
        }
    }

    /** The bundles of every feature but the tools: the shell, init and the web console. */
    public List<Path> engineBundles() {
        return list(home.resolve("bundles")).stream()
                .filter(feature -> Files.isDirectory(feature) && TOOLS.stream().noneMatch(feature::endsWith))
                .flatMap(feature -> list(feature).stream())
                .filter(bundle -> !bundle.endsWith(API))
                .toList();
    }

    public List<Path> bundlesOf(String feature) {
        return list(home.resolve("bundles").resolve(feature));
    }

    /** The jar of the API, which is no bundle to install. */
    public Path api() {
        return home.resolve("bundles/core").resolve(API);
    }

    /** The API's {@code Export-Package} header. */
    String apiPackages() throws IOException {
        try (var api = new JarFile(api().toFile())) {
            return api.getManifest().getMainAttributes().getValue("Export-Package");
        }
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(
                            file -> Files.isDirectory(file) || file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new RunException("cannot list the bundles in " + folder, failure);
        }
    }
}
