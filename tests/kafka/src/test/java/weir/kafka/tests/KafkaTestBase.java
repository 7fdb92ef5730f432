package weir.kafka.tests;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.kit.Workbench;

/** Gives each test a session, and a topic of its own that is yet to be made. All tests share one broker. */
final class KafkaTestBase implements BeforeEachCallback, AfterEachCallback {
    private static final Workbench WORKBENCH = Workbench.ofClassPath();

    final List<String> warnings = new CopyOnWriteArrayList<>();
    final ManualClock clock = new ManualClock();
    EmbeddedKafka broker;
    TopicClient topic;

    private final Session session = WORKBENCH.at(clock).engine().open(Map.of(), warnings::add);

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        ExtensionContext.Store shared = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        if (shared.get(EmbeddedKafka.class) == null) {
            shared.put(EmbeddedKafka.class, new EmbeddedKafka());
        }
        broker = shared.get(EmbeddedKafka.class, EmbeddedKafka.class);
        broker.start();
        topic = new TopicClient(
                broker.servers(),
                "t" + Integer.toHexString(context.getUniqueId().hashCode()));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        broker.proxy().mend();
        session.close();
        topic.close();
    }

    /** In the script, DIRECT, RELAYED and GUARDED stand for the options that lead to the topic through each of the broker's listeners. */
    Job prepare(String script) {
        String text = script.replace("DIRECT", options(broker.servers()))
                .replace("RELAYED", options(broker.proxy().address()))
                .replace("GUARDED", options(broker.guardedServers()));
        return session.prepare(new Script("test.cql", text, Path.of("src/test/resources")));
    }

    Tail start(String script) {
        return Tail.start(prepare(script));
    }

    void awaitWarning(String part) throws InterruptedException {
        try {
            Tail.await("a warning said " + part, () -> warnings.stream().anyMatch(warning -> warning.contains(part)));
        } catch (AssertionError inVain) {
            throw new AssertionError(inVain.getMessage() + ", among " + warnings, inVain);
        }
    }

    /** Waits for a query to fail, and gives the reason. */
    static String failureOf(Tail tail) throws InterruptedException {
        Tail.await("the query failed", () -> tail.query().status().failure() != null);
        return tail.query().status().failure().getMessage();
    }

    private String options(String servers) {
        return "transport = 'kafka', servers = '" + servers + "', topic = '" + topic.name() + "'";
    }
}
