package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bundles that the engine has never heard of join a server that is running. */
class LateBundleInstallIT {
    /** A feature; a query over {@link BuildPaths#CARS} that needs it; what its refusal names; a pattern for its table. */
    static Stream<Arguments> features() {
        return Stream.of(
                arguments(
                        "sketches",
                        "SELECT APPROX_COUNT_DISTINCT(car), APPROX_QUANTILE(speed, 0.5), APPROX_TOP_K(car), RESERVOIR_SAMPLE(car) FROM cars",
                        "APPROX_COUNT_DISTINCT",
                        "2 +20 +a,b +a,b,a,a"),
                arguments(
                        "uncertainty",
                        "CREATE UNCERTAINTY ON cars WITH (existence = '0.5'); SELECT EXPECTED(SUM(speed)), PROBABILITY(COUNT(*) = 4) FROM cars",
                        "UNCERTAINTY",
                        "60 +0.0625"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("features")
    void aQueryIsRefusedUntilItsBundleIsInstalledFromTheShell(
            String feature, String query, String unknown, String table, @TempDir Path folder) throws Exception {
        Files.copy(BuildPaths.DATA.resolve("cars.csv"), folder.resolve("cars.csv"));
        String load = "weir:load '" + Files.writeString(folder.resolve("query.cql"), BuildPaths.CARS + query) + "'";
        var commands = new StringBuilder();
        BuildPaths.bundles(feature)
                .forEach(jar -> commands.append("weir:install '").append(jar).append("'; "));

        try (var server = RunningServer.start(distributionWithout(feature, folder.resolve("weir")), folder)) {
            server.attach(load).assertFailed(2, "unknown", unknown);

            CommandLineRun installed = server.attach(commands + load);

            assertThat(installed.status()).as(installed.err()).isZero();
            assertThat(installed.out()).containsPattern(table);
        }
    }

    private static Path distributionWithout(String feature, Path copy) throws IOException {
        Path left = BuildPaths.DISTRIBUTION.resolve("bundles").resolve(feature);
        try (Stream<Path> files = Files.walk(BuildPaths.DISTRIBUTION)) {
            for (Path file : files.filter(file -> !file.startsWith(left)).toList()) {
                Files.copy(
                        file,
                        copy.resolve(BuildPaths.DISTRIBUTION.relativize(file)),
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        return copy;
    }
}
