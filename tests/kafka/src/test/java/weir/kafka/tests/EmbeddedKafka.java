package weir.kafka.tests;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real broker in this JVM, on loopback. It has a plain listener, one that wants a password, and one behind a {@link FaultyProxy}. */
public final class EmbeddedKafka implements AutoCloseable {
    public static final String PASSWORD = "open-sesame";

    private final Path folder = Files.createTempDirectory("weir-kafka");
    private final String plain;
    private final String guarded;
    private final FaultyProxy proxy;
    private final Map<String, String> settings = new HashMap<>();
    private KafkaRaftServer server;

    public EmbeddedKafka() throws Exception {
        this(Map.of());
    }

    /** @param more settings that win over the usual ones */
    public EmbeddedKafka(Map<String, String> more) throws Exception {
        String controller;
        String relayed;
        try (var first = freePort();
                var second = freePort();
                var third = freePort();
                var fourth = freePort()) {
            plain = addressOf(first);
            guarded = addressOf(second);
            controller = addressOf(third);
            relayed = addressOf(fourth);
            proxy = new FaultyProxy(freePort(), fourth.getLocalPort());
        }
        String listeners = "PLAIN://" + plain + ",GUARDED://" + guarded + ",RELAYED://";
        """
        process.roles=broker,controller
        node.id=1
        controller.listener.names=CONTROLLER
        inter.broker.listener.name=PLAIN
        listener.security.protocol.map=PLAIN:PLAINTEXT,RELAYED:PLAINTEXT,CONTROLLER:PLAINTEXT,GUARDED:SASL_PLAINTEXT
        sasl.enabled.mechanisms=PLAIN
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        transaction.abort.timed.out.transaction.cleanup.interval.ms=200
        broker.heartbeat.interval.ms=200
        controller.quorum.election.timeout.ms=200
        log.cleaner.backoff.ms=100
        log.cleaner.dedupe.buffer.size=2097152
        num.network.threads=1
        num.io.threads=2
        """.lines().map(line -> line.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        settings.put("log.dirs", folder.toString());
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("listeners", listeners + relayed + ",CONTROLLER://" + controller);
        settings.put("advertised.listeners", listeners + proxy.address());
        settings.put(
                "listener.name.guarded.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_ada=\"" + PASSWORD + "\";");
        settings.putAll(more);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(folder.toString())
                .setMetadataLogDirectory(folder.toString())
                .setControllerListenerName("CONTROLLER")
                .run();
        start();
    }

    static String addressOf(ServerSocket socket) {
        return "127.0.0.1:" + socket.getLocalPort();
    }

    public String servers() {
        return plain;
    }

    public String guardedServers() {
        return guarded;
    }

    FaultyProxy proxy() {
        return proxy;
    }

    public Path folder() {
        return folder;
    }

    /** Starts it, unless it is running. */
    void start() {
        if (server == null) {
            server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
            server.startup();
        }
    }

    void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        stop();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    }
}
