package weir.launcher;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/** A command that needs an engine. However the process ends, Ctrl-C included, the engine is stopped and its cache deleted. */
abstract class EngineStartingCommand implements Callable<Integer> {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting, which wins over the script's SET, or a value for $${KEY} in an option.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--bundle", paramLabel = "JAR", description = "One more bundle to install.")
    List<Path> bundles = new ArrayList<>();

    final StdoutAndStderr console;

    /** What to close at the exit, latest first. */
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    EngineStartingCommand(StdoutAndStderr console) {
        this.console = console;
    }

    /** Whether bundles may come and go while it runs. */
    boolean swapsBundles() {
        return true;
    }

    final EmbeddedWeir start(WeirInstallationFolder distribution, Map<String, String> properties) {
        var all = new HashMap<>(properties);
        all.put("felix.log.level", console.isVerbose() ? "2" : "0");
        all.put("ds.log.enabled", String.valueOf(console.isVerbose()));
        EmbeddedWeir weir;
        // A signal that comes during the start waits for the lock, and then finds the framework to close.
        synchronized (this) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::closeAll, "weir-exit"));
            weir = closedAtExit(
                    bundles.isEmpty() && !swapsBundles()
                            ? EmbeddedWeir.unchanging(distribution, all)
                            : new EmbeddedWeir(distribution, all));
        }
        weir.install(distribution.engineBundles());
        weir.install(bundles);
        return weir;
    }

    final synchronized <T extends AutoCloseable> T closedAtExit(T resource) {
        opened.push(resource);
        return resource;
    }

    private synchronized void closeAll() {
        console.beginExit();
        for (AutoCloseable resource : opened) {
            try {
                resource.close();
            } catch (Exception failure) {
                console.tell("weir: " + failure.getMessage());
            }
        }
    }
}
