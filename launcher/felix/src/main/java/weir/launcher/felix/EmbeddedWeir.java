package weir.launcher.felix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import weir.api.engine.Engine;
import weir.api.problem.RunException;

/**
 * An engine for a plain Java program, which needs the jars of the distribution's {@code lib/} on its class path.
 *
 * <pre>{@code
 * try (var weir = EmbeddedWeir.start(); var session = weir.engine().open(Map.of(), System.err::println)) {
 *     Job job = session.prepare(new Script("speeders.cql", text, folder));
 *     job.queries().get(0).print("csv", Map.of(), System.out);
 *     job.start();
 *     job.await();
 * }
 * }</pre>
 *
 * Each has a framework and a temporary cache of its own, so any number may run at once.
 */
public final class EmbeddedWeir implements AutoCloseable {
    /** Enough for a last checkpoint. */
    private static final long STOP_MILLISECONDS = 30_000;

    private static final String JETTY_HOST = "org.apache.felix.http.host";

    private final Path cache;
    private final Framework framework;
    private final ClassPathBundles onClassPath;
    private boolean closed;

    /** Starts the distribution that {@link WeirInstallationFolder#locate()} finds, with all its features but the tools. */
    public static EmbeddedWeir start() {
        return start(WeirInstallationFolder.locate());
    }

    /** Starts a distribution with all its features but the tools. */
    public static EmbeddedWeir start(WeirInstallationFolder distribution) {
        var weir = new EmbeddedWeir(distribution, Map.of());
        try {
            weir.install(distribution.engineBundles());
            return weir;
        } catch (RuntimeException failure) {
            weir.close();
            throw failure;
        }
    }

    /**
     * Starts a framework that has the API and no bundle yet.
     *
     * @param properties more properties for the framework
     */
    public EmbeddedWeir(WeirInstallationFolder distribution, Map<String, String> properties) {
        this(distribution, properties, new ClassPathBundles(List.of()));
    }

    /** The same for a run in which only the distribution's bundles are installed, and none is updated. It starts sooner if they are on the class path. */
    public static EmbeddedWeir unchanging(WeirInstallationFolder distribution, Map<String, String> properties) {
        return new EmbeddedWeir(distribution, properties, ClassPathBundles.ofThisProgram());
    }

    private EmbeddedWeir(
            WeirInstallationFolder distribution, Map<String, String> properties, ClassPathBundles onClassPath) {
        this.onClassPath = onClassPath;
        try {
            var configuration = new HashMap<>(properties);
            // Jetty would listen on every interface, should its feature be installed later.
            configuration.putIfAbsent(JETTY_HOST, System.getProperty(JETTY_HOST, "127.0.0.1"));
            configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, distribution.apiPackages());
            cache = Files.createTempDirectory("weir-felix-");
            configuration.put(Constants.FRAMEWORK_STORAGE, cache.toString());
            framework = new Felix(configuration, onClassPath);
        } catch (IOException failure) {
            throw new RunException(
                    "cannot start: " + failure + "; -Djava.io.tmpdir=FOLDER names another temporary folder", failure);
        }
        try {
            framework.start();
        } catch (BundleException failure) {
            deleteCache();
            throw new RunException("cannot start Felix: " + failure.getMessage(), failure);
        }
    }

    /**
     * Installs and starts bundles, which may depend on each other. They are read where they lie.
     *
     * @throws ScriptException if one is missing, is no bundle or does not resolve
     */
    public synchronized void install(List<Path> bundles) {
        new BundleInstallation(framework.getBundleContext(), onClassPath).start(bundles);
    }

    public Engine engine() {
        return service(Engine.class);
    }

    /** Offers an object of the program's as a service: a plug-in under its extension point, or a session to the bundles that work on one. */
    public <S> void publish(Class<S> type, S service) {
        framework.getBundleContext().registerService(type, service, null);
    }

    /** The best service of a type that the program and the bundles share: one of the API or of the JDK.
     *
     * @throws RunException if there is none
     */
    public <S> S service(Class<S> type) {
        return service(type, "(objectClass=*)");
    }

    /** The same among those whose properties pass an LDAP filter. */
    public <S> S service(Class<S> type, String filter) {
        BundleContext context = framework.getBundleContext();
        ServiceReference<S> reference;
        try {
            reference = context.getServiceReferences(type, filter).stream()
                    .max(Comparator.naturalOrder())
                    .orElse(null);
        } catch (InvalidSyntaxException wrong) {
            throw new IllegalArgumentException(wrong);
        }
        S service = reference == null ? null : context.getService(reference);
        if (service == null) {
            throw new RunException("no bundle provides the service " + type.getName());
        }
        return service;
    }

    /** Stops every bundle and deletes the cache. A second call waits for the first, and does nothing more. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            framework.stop();
            framework.waitForStop(STOP_MILLISECONDS);
        } catch (BundleException failure) {
            throw new RunException("cannot stop Felix: " + failure.getMessage(), failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            deleteCache();
        }
    }

    private void deleteCache() {
        try (Stream<Path> files = Files.walk(cache)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (NoSuchFileException gone) {
            // The system may sweep its temporary folder during a long run.
        } catch (IOException failure) {
            throw new RunException("cannot delete the temporary folder " + cache, failure);
        }
    }
}
