package weir.karaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KarafIT {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Path DATA = ROOT.resolve("tests/osgi/src/test/resources");
    private static final String QUALITY = "CREATE QUALITY ON cars WITH (ontology = '" + DATA.resolve("cars.ttl") + "')";

    @Test
    void theFeaturesAreInstalledApartAndRunQueries(@TempDir Path base) throws Exception {
        try (var karaf = new KarafProcess(base)) {
            karaf.typeOnceKnown("kar:install "
                    + ROOT.resolve("features/karaf/target/weir.kar").toUri());
            assertThat(karaf.type("feature:install weir-shell")).doesNotContain("Error");
            karaf.type(cql("CREATE STREAM cars (ts TIMESTAMP, car STRING, speed DOUBLE) ORDER BY ts WITH (path = '"
                    + DATA.resolve("cars.csv") + "')"));
            assertThat(karaf.type(cql(QUALITY))).contains("weir.quality");

            karaf.type("feature:install weir-quality");
            karaf.type(cql(QUALITY));
            assertThat(karaf.type(cql("SELECT car, QUALITY(legal) AS legal FROM cars [TUMBLE 1 DAY] GROUP BY car")))
                    .containsPattern("a +0.666")
                    .containsPattern("b +1\\b");

            karaf.type("feature:install weir-completeness weir-network weir-mqtt weir-kafka weir-jdbc weir-generator");
            assertThat(karaf.type("weir:plugins transport"))
                    .contains("weir.network", "weir.mqtt", "weir.kafka", "weir.jdbc", "weir.generator");

            karaf.type("feature:install weir-sketches");
            assertThat(karaf.type(cql("SELECT APPROX_COUNT_DISTINCT(speed), APPROX_TOP_K(car) FROM cars")))
                    .containsPattern("4 +a,b");

            karaf.type("feature:install weir-uncertainty");
            assertThat(karaf.type("weir:plugins declaration")).contains("weir.uncertainty");

            Path copied = Files.copy(ROOT.resolve("examples/embedding/target/meters.jar"), base.resolve("meters.jar"));
            Files.move(copied, base.resolve("deploy/meters.jar"));
            karaf.typeOnceKnown("meters:read 2024-05-01T08:00:00Z e1 2");
            karaf.type("meters:read 2024-05-01T08:00:00Z e2 30");
            karaf.type("meters:read 2024-05-01T09:05:00Z e1 3");
            assertThat(karaf.type("(meters:next) toString"))
                    .contains("street=Elm, kwh=32.0, label=COMPLETE, plausible=0.5");
        }
    }

    private static String cql(String text) {
        return "weir:cql \"" + text + "\"";
    }
}
