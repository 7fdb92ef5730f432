package weir.flink.tests;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.kit.Tail;

/** A job manager and task managers, each a process on loopback that has Flink's jars and none of Weir's. */
final class LocalFlinkClusterProcesses implements AutoCloseable {
    private static final String SETTINGS = """
            jobmanager.rpc.address: localhost
            jobmanager.rpc.port: %d
            jobmanager.bind-host: localhost
            rest.address: localhost
            rest.bind-address: localhost
            rest.port: %d
            taskmanager.host: localhost
            taskmanager.bind-host: localhost
            taskmanager.numberOfTaskSlots: 2
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 512m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.network.min: 64m
            taskmanager.memory.network.max: 64m
            taskmanager.memory.managed.size: 16m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 500 ms
            heartbeat.timeout: 20 s
            """;

    private final Path folder;
    private final int port;
    private final List<Process> processes = new ArrayList<>();

    LocalFlinkClusterProcesses(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        try (var rpc = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                var rest = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = rest.getLocalPort();
            Files.writeString(folder.resolve("config.yaml"), SETTINGS.formatted(rpc.getLocalPort(), port));
        }
        start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    }

    String address() {
        return "localhost:" + port;
    }

    Process addTaskManager() throws IOException {
        return start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    }

    void awaitFreeSlots(int count) throws InterruptedException {
        Tail.await(count + " slots are free", () -> ask("/overview").contains("\"slots-available\":" + count + ","));
    }

    /** What its REST endpoint answers, or nothing while that is not up. */
    String ask(String path) {
        try (InputStream answer =
                URI.create("http://" + address() + path).toURL().openStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException notYet) {
            return "";
        }
    }

    private Process start(String main) throws IOException {
        try (Stream<Path> jars = Files.list(WeirOnFlinkCommand.FLINK)) {
            String classPath = jars.filter(jar -> !jar.endsWith("weir-flink.jar"))
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator));
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-Djava.io.tmpdir=" + folder,
                            "-cp",
                            classPath,
                            main,
                            "--configDir",
                            folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve(processes.size() + ".log").toFile())
                    .start();
            processes.add(process);
            return process;
        }
    }

    @Override
    public void close() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }
}
