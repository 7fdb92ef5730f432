package weir.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Karaf that listens on no port and knows no remote repository, driven through its console. */
final class KarafProcess implements AutoCloseable {
    private static final Path HOME = Path.of(System.getProperty("karaf.home"));

    /** Only a test that fails waits this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

    private static final long POLL_MILLIS = 50;

    /** The scr feature fetches these, though it installs them only beside features that are not booted here. */
    private static final String WITHOUT_ADD_ONS = """
            <featuresProcessing xmlns="http://karaf.apache.org/xmlns/features-processing/v1.0.0">
              <blacklistedBundles>
                <bundle>mvn:org.apache.karaf.scr/*</bundle>
                <bundle>mvn:org.apache.felix/org.apache.felix.inventory</bundle>
                <bundle>mvn:org.apache.felix/org.apache.felix.webconsole.plugins.ds</bundle>
              </blacklistedBundles>
            </featuresProcessing>
            """;

    private final Path screen;
    private final Process process;
    private final Writer keyboard;
    private int commands;

    /** @param base an empty folder for its configuration and data */
    KarafProcess(Path base) throws IOException {
        configure(base);
        screen = base.resolve("console.txt");
        var builder = new ProcessBuilder("sh", HOME.resolve("bin/karaf").toString())
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("KARAF_"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "KARAF_BASE", base.toString(),
                        "KARAF_EXEC", "exec",
                        "CHECK_ROOT_INSTANCE_RUNNING", "false",
                        "EXTRA_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
        process = builder.start();
        keyboard = process.outputWriter(UTF_8);
    }

    /** Types a command, waits for its end, and gives what the console showed meanwhile. */
    String type(String command) throws IOException, InterruptedException {
        // A key that is pressed before the greeting opens the console early, and is lost.
        await("the greeting", () -> shown().contains("to shutdown Karaf"));
        int from = shown().length();
        commands++;
        // The console echoes what is typed, so the mark is typed with more spaces than it is printed with.
        keyboard.write(command + "\necho done  " + commands + "\n");
        keyboard.flush();
        await("the end of " + command, () -> shown().contains("done " + commands));
        return shown().substring(from);
    }

    /** Types a command again and again, until the console knows it. */
    void typeOnceKnown(String command) throws IOException, InterruptedException {
        await("the command " + command, () -> !type(command).contains("Command not found"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private interface AwaitedCondition {
        boolean holds() throws IOException, InterruptedException;
    }

    private void await(String what, AwaitedCondition condition) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (!process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("waited in vain for " + what + "; the console shows\n" + shown());
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private String shown() throws IOException {
        return new String(Files.readAllBytes(screen), UTF_8);
    }

    /** Of two lines for one property, the later wins. */
    private static void configure(Path base) throws IOException {
        try (Stream<Path> files = Files.walk(HOME.resolve("etc"))) {
            for (Path file : files.toList()) {
                Files.copy(file, base.resolve(HOME.relativize(file)));
            }
        }
        Files.createDirectories(base.resolve("data/tmp"));
        Files.createDirectories(base.resolve("deploy"));
        append(base.resolve("etc/custom.properties"), "karaf.shutdown.port = -1", "karaf.delay.console = true");
        append(
                base.resolve("etc/org.apache.karaf.features.cfg"),
                "featuresBoot = framework, log, system, feature, shell, jaas, config, kar");
        append(
                base.resolve("etc/org.ops4j.pax.url.mvn.cfg"),
                "org.ops4j.pax.url.mvn.repositories =",
                "org.ops4j.pax.url.mvn.offline = true",
                "org.ops4j.pax.url.mvn.localRepository = ${karaf.data}/repository");
        Files.writeString(base.resolve("etc/org.apache.karaf.features.xml"), WITHOUT_ADD_ONS);
    }

    private static void append(Path file, String... lines) throws IOException {
        Files.writeString(file, "\n", StandardOpenOption.APPEND);
        Files.write(file, List.of(lines), StandardOpenOption.APPEND);
    }
}
