package weir.shell.server;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.apache.felix.service.command.CommandProcessor;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.shell.BundleInstaller;
import weir.shell.SharedShellSession;
import weir.shell.console.LauncherCallableTool;
import weir.shell.console.ShellToolArguments;

/** Runs a data folder until its bundle stops. Its log is standard error. */
@Component(service = ToolProvider.class, property = "tool=serve")
public final class WeirServer extends LauncherCallableTool {
    private static final long LOOK_MILLIS = 250;

    private final CommandProcessor processor;
    private final SharedShellSession sharedSession;
    private final BundleInstaller bundles;
    private final BundleContext context;
    private final CountDownLatch stopping = new CountDownLatch(1);

    @Activate
    public WeirServer(
            @Reference CommandProcessor processor,
            @Reference SharedShellSession sharedSession,
            @Reference BundleInstaller bundles,
            BundleContext context) {
        super("weir-serve");
        this.context = context;
        this.processor = processor;
        this.sharedSession = sharedSession;
        this.bundles = bundles;
    }

    @Deactivate
    void deactivate() {
        stopping.countDown();
    }

    @Override
    protected int run(ShellToolArguments call, PrintStream out, PrintStream err)
            throws IOException, InterruptedException {
        Path data = Path.of(call.value("data").orElseThrow());
        var unused = sharedSession.hear(
                message -> err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + message));
        try (var folder = new ServerFolder(data)) {
            bundles.keepIn(folder.bundles()).forEach(sharedSession::tell);
            var deployer = new Deployer(
                    folder.deploy(),
                    sharedSession,
                    bundles,
                    Options.of(call.preferences().settings()));
            deployer.installJars();
            Path entrance = call.value("console").isEmpty()
                    ? null
                    : WebConsoleToken.provide(
                            folder.token(), call.value("console").orElseThrow());
            deployer.catchUp(sharedSession
                    .resume(data, call.preferences().settings(), session -> publish(session, folder))
                    .restored());
            call.values("script").map(Path::of).forEach(deployer::deployFromElsewhere);
            if (entrance != null) {
                sharedSession.tell("the console is at " + call.value("console").orElseThrow() + ", and its token in "
                        + folder.token() + "; to sign in at once, open " + entrance.toUri());
            }
            try (ServerSocketChannel door = folder.listen()) {
                inBackground(() -> admit(door), "weir-door");
                sharedSession.tell("serving " + data + "; put scripts in " + folder.deploy()
                        + ", or attach with weir shell --data " + data);
                while (!stopping.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                    deployer.look();
                }
            }
        }
        return 0;
    }

    /** The web bundle serves the session that it finds as a service. */
    private void publish(Session session, ServerFolder folder) {
        context.registerService(
                Session.class,
                session,
                FrameworkUtil.asDictionary(Map.of(
                        "weir.token",
                        folder.token().toString(),
                        "weir.folder",
                        folder.deploy().toString())));
    }

    private void admit(ServerSocketChannel door) {
        try {
            while (true) {
                inBackground(
                        new AttachedShellHandler(new AttachedShellConnection(door.accept()), processor, sharedSession),
                        "weir-visit");
            }
        } catch (IOException failure) {
            if (door.isOpen()) {
                sharedSession.tell("no more shells can attach: " + failure.getMessage());
            }
        }
    }

    private static void inBackground(Runnable work, String name) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
