package weir.shell.server;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.apache.felix.service.command.CommandProcessor;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.plugin.Options;
import weir.shell.Bundles;
import weir.shell.Desk;
import weir.shell.console.Call;
import weir.shell.console.Tool;

/** Runs a data folder until its bundle stops. Its log is standard error. */
@Component(service = ToolProvider.class, property = "tool=serve")
public final class Server extends Tool {
    private static final long LOOK_MILLIS = 250;

    private final CommandProcessor processor;
    private final Desk desk;
    private final Bundles bundles;
    private final CountDownLatch stopping = new CountDownLatch(1);

    @Activate
    public Server(@Reference CommandProcessor processor, @Reference Desk desk, @Reference Bundles bundles) {
        super("weir-serve");
        this.processor = processor;
        this.desk = desk;
        this.bundles = bundles;
    }

    @Deactivate
    void deactivate() {
        stopping.countDown();
    }

    @Override
    protected int run(Call call, PrintStream out, PrintStream err) throws IOException, InterruptedException {
        Path data = Path.of(call.value("data").orElseThrow());
        var unused = desk.hear(message -> err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + message));
        try (var folder = new DataFolder(data)) {
            bundles.keepIn(folder.bundles()).forEach(desk::tell);
            var deployer = new Deployer(
                    folder.deploy(),
                    desk,
                    bundles,
                    Options.of(call.preferences().settings()));
            deployer.installJars();
            deployer.catchUp(desk.resume(data, call.preferences().settings()).restored());
            try (ServerSocketChannel door = folder.listen()) {
                inBackground(() -> admit(door), "weir-door");
                desk.tell("serving " + data + "; put scripts in " + folder.deploy()
                        + ", or attach with weir shell --data " + data);
                while (!stopping.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                    deployer.look();
                }
            }
        }
        return 0;
    }

    private void admit(ServerSocketChannel door) {
        try {
            while (true) {
                inBackground(new Visit(new Line(door.accept()), processor, desk), "weir-visit");
            }
        } catch (IOException failure) {
            if (door.isOpen()) {
                desk.tell("no more shells can attach: " + failure.getMessage());
            }
        }
    }

    private static void inBackground(Runnable work, String name) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
