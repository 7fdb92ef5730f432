package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server, used as an operator would: through its deploy folder, a socket of its own and attached shells. */
class ServeIT {
    private static final String ONTOLOGY =
            "@prefix dq: <urn:weir:dq#> . <urn:x#legal> a dq:Range ; dq:column \"speed\" ; dq:max %d .";
    private static final String SCRIPT = """
            CREATE STREAM cars (ts TIMESTAMP, car STRING, speed DOUBLE) ORDER BY ts SLACK 0s WITH (transport = 'tcp', port = %d);
            CREATE QUALITY ON cars WITH (ontology = 'cars.ttl');
            CREATE SINK judged WITH (path = '../judged.csv');
            INSERT INTO judged SELECT car, QUALITY(legal) AS legal FROM cars;
            CREATE SINK shifts WITH (path = '../shifts.csv');
            CREATE QUERY counts AS INSERT INTO shifts SELECT COUNT(*) AS n FROM cars [shift(8 HOURS)];
            """;

    @TempDir
    Path folder;

    private Path data;
    private RunningServer server;
    private int port;

    @BeforeEach
    void serve() throws Exception {
        data = folder.resolve("data");
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        server = RunningServer.start(BuildPaths.DISTRIBUTION, folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void scriptsJarsAndOntologiesAreSwappedUnderRunningQueries() throws Exception {
        deploy("cars.ttl", ONTOLOGY.formatted(50));
        deploy("cars.cql", SCRIPT.formatted(port));
        server.await("log", "unknown window 'shift'");
        Files.copy(BuildPaths.SHIFTS_BUNDLE, data.resolve("deploy/shifts.jar"));
        server.await("log", "cars.cql is deployed");
        send("07:00", "a", 60);
        server.await("data/judged.csv", "a,0\n");

        deploy("shifts.jar", "no jar");
        server.await("log", "shifts.jar is not deployed");
        deploy("cars.cql", SCRIPT.formatted(port) + "SELECT sped FROM cars");
        server.await("log", "did you mean 'speed'?");
        deploy("cars.ttl", ONTOLOGY.formatted(70));
        server.await("log", "cars.ttl has been read again");
        send("08:00", "b", 60);
        server.await("data/judged.csv", "a,0\nb,1\n");

        server.attach("uninstall shifts").assertFailed(1, "counts", "--force");
        CommandLineRun suspended = server.attach("uninstall --force shifts; queries");
        assertThat(suspended.out()).containsPattern("counts +suspended .*the window shift has left with shifts");
        send("09:00", "c", 80);
        send("15:00", "d", 10);
        server.await("data/judged.csv", "a,0\nb,1\nc,0\nd,1\n");
        assertThat(server.attach("install '" + BuildPaths.SHIFTS_BUNDLE + "'; streams")
                        .out())
                .containsPattern("cars +stream +tcp +weir.network +quality +2 +connected");
        server.await("data/shifts.csv", "n\n3\n");
        assertThat(data.resolve("bundles/shifts.jar")).hasSameBinaryContentAs(BuildPaths.SHIFTS_BUNDLE);

        CommandLineRun.of("serve", "--data", data.toString(), "--web", "off").assertFailed(1, "another Weir");
        assertThat(Files.getPosixFilePermissions(data.resolve("run")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        server.process().destroy();
        server.process().waitFor();
        assertThat(data.resolve("shifts.csv"))
                .as("no unfinished window is closed")
                .hasContent("n\n3\n");
        assertThat(Files.readString(folder.resolve("log")))
                .endsWith("counts goes on\n")
                .doesNotContain("\tat ");
        server.attach("queries").assertFailed(1, "no server");
    }

    @Test
    void anAttachedShellsLiveQueriesOutlastIt() throws Exception {
        CommandLineRun first = CommandLineRun.of(CommandLineRun.command("shell", "--data", data.toString()), """
                weir:cql
                CREATE STREAM g (ts TIMESTAMP, vehicle STRING) ORDER BY ts SLACK 0s WITH (transport = 'generator', devices = 2, every = '50 ms');
                CREATE QUERY counts AS SELECT COUNT(*) AS n FROM g [TUMBLE 100 ms] WHERE vehicle > '' HAVING COUNT(*) > 3;
                """);
        assertThat(first.err()).contains("counts is running");

        CommandLineRun second = server.attach(
                "tail --rows 2 --format csv counts; pause counts; queries; resume counts; explain counts; drop counts; tail counts");
        assertThat(second.out())
                .startsWith("n\n4\n4\n")
                .containsPattern("counts +paused")
                .contains("[weir.generator]");
        assertThat(second.err()).contains("unknown query 'counts'");
        assertThat(second.status()).isEqualTo(2);
    }

    @Test
    void aBundleIsInUseForItsKindOfMetricAndForItsLibraries() throws Exception {
        Files.copy(BuildPaths.SHIFTS_BUNDLE, data.resolve("deploy/shifts.jar"));
        deploy(
                "cars.ttl",
                "@prefix dq: <urn:weir:dq#> . @prefix s: <urn:example:shifts#> ."
                        + " <urn:x#legal> a s:InShift ; dq:column \"ts\" ; s:shift \"early\" .");
        deploy("cars.cql", SCRIPT.formatted(port).replace("shift(8 HOURS)", "TUMBLE 8 HOURS"));
        server.await("log", "cars.cql is deployed");

        server.attach("uninstall shifts").assertFailed(1, "judged", "--force");
        server.attach("uninstall org.antlr.antlr4-runtime").assertFailed(1, "judged", "--force");
        assertThat(server.attach("uninstall sketches").status()).isZero();
    }

    private void deploy(String name, String text) throws IOException {
        Files.writeString(data.resolve("deploy").resolve(name), text);
    }

    private void send(String time, String car, int speed) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write("{\"ts\": \"2026-03-02 %s\", \"car\": \"%s\", \"speed\": %d}\n"
                            .formatted(time, car, speed)
                            .getBytes(StandardCharsets.UTF_8));
            socket.shutdownOutput();
            assertThat(socket.getInputStream().read())
                    .as("the server has taken it all")
                    .isEqualTo(-1);
        }
    }
}
