package weir.osgi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where the build has put things, as seen from this module's folder. */
final class BuildPaths {
    static final Path DISTRIBUTION = absolute("../../launcher/felix/target/weir");
    static final Path SHIFTS_BUNDLE = absolute("../../examples/plug-in/target/shifts.jar");
    static final Path METERS_BUNDLE = absolute("../../examples/embedding/target/meters.jar");
    static final Path CONFIGURATION_ADMIN = absolute("target/dependency/org.apache.felix.configadmin.jar");
    static final Path DATA = absolute("src/test/resources");

    static final String CARS =
            "CREATE STREAM cars (ts TIMESTAMP, car STRING, speed DOUBLE) ORDER BY ts WITH (path = 'cars.csv');";

    private BuildPaths() {}

    /** The names of all the features. */
    static String[] features() throws IOException {
        try (Stream<Path> modules = Files.list(absolute("../../features"))) {
            return modules.filter(module -> Files.exists(module.resolve("pom.xml")))
                    .map(module -> module.getFileName().toString())
                    .filter(name -> !name.equals("karaf"))
                    .toArray(String[]::new);
        }
    }

    /** The jars of some features. */
    static List<Path> bundles(String... features) {
        var bundles = new ArrayList<Path>();
        for (String feature : features) {
            try (Stream<Path> jars = Files.list(absolute("../../features/" + feature + "/target/bundles"))) {
                jars.sorted().forEach(bundles::add);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return bundles;
    }

    private static Path absolute(String path) {
        return Path.of(path).toAbsolutePath().normalize();
    }
}
