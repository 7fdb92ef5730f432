package weir.shell;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Installs, updates and removes bundles. A replacement that does not start gives way to the one before it. */
@Component(service = BundleInstaller.class)
public final class BundleInstaller {
    private static final long REFRESH_SECONDS = 10;
    private static final String LOCATION = "weir:";

    private final BundleContext context;

    /** Where the jars that commands install are kept, if there is a server. */
    private volatile @Nullable Path store;

    @Activate
    public BundleInstaller(BundleContext context) {
        this.context = context;
    }

    /** Installs the jars that are kept in a folder, and keeps later ones there. It gives what went wrong. */
    public List<String> keepIn(Path folder) throws IOException {
        store = Files.createDirectories(folder);
        List<Path> waiting = new ArrayList<>(entriesOf(folder));
        var failures = new ArrayList<String>();
        // One may need another that comes later.
        for (int before = -1; before != waiting.size(); ) {
            before = waiting.size();
            failures.clear();
            waiting.removeIf(jar -> {
                try {
                    install(jar);
                    return true;
                } catch (ScriptException refusal) {
                    failures.add(refusal.getMessage());
                    return false;
                }
            });
        }
        return failures;
    }

    /** Installs a jar for good, if there is a server. */
    public Bundle installAndKeep(Path jar) throws IOException {
        Bundle bundle = install(jar);
        Path folder = store;
        if (folder != null) {
            Files.copy(
                    lastGood(bundle.getSymbolicName()),
                    folder.resolve(bundle.getSymbolicName() + ".jar"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        return bundle;
    }

    /**
     * Installs and starts a jar, or updates the bundle of its name.
     *
     * @throws ScriptException if it is no bundle or does not start
     */
    public synchronized Bundle install(Path jar) {
        String name = symbolicNameOf(jar);
        Bundle known = named(name).orElse(null);
        Bundle bundle = known;
        try (InputStream bytes = Files.newInputStream(jar)) {
            if (bundle == null) {
                bundle = context.installBundle(LOCATION + name, bytes);
            } else {
                bundle.stop(Bundle.STOP_TRANSIENT);
                bundle.update(bytes);
                refresh(bundle);
            }
            start(bundle);
            Files.copy(jar, lastGood(name), StandardCopyOption.REPLACE_EXISTING);
            return bundle;
        } catch (IOException | BundleException failure) {
            throw refusal(jar, "the bundle cannot be started: " + failure.getMessage() + undo(bundle, known != null));
        }
    }

    /** The folder of a feature of the distribution, if there is one of that name. */
    public Optional<Path> feature(String name) {
        return Optional.ofNullable(context.getProperty("weir.home"))
                .filter(home -> name.matches("[\\w-]+"))
                .map(home -> Path.of(home, "bundles", name))
                .filter(Files::isDirectory);
    }

    public synchronized List<Bundle> installFeature(Path folder) throws IOException, BundleException {
        var installed = new ArrayList<Bundle>();
        for (Path jar : entriesOf(folder)) {
            Bundle known = named(symbolicNameOf(jar)).orElse(null);
            installed.add(known != null ? known : context.installBundle("reference:" + jar.toUri()));
        }
        for (Bundle bundle : installed) {
            start(bundle);
        }
        return installed;
    }

    /** The installed bundles of a feature, or the one of a symbolic name or a number. */
    public List<Bundle> find(String name) throws IOException {
        Path feature = feature(name).orElse(null);
        List<Bundle> found = feature != null
                ? entriesOf(feature).stream()
                        .flatMap(jar -> named(symbolicNameOf(jar)).stream())
                        .toList()
                : Stream.of(context.getBundles())
                        .filter(bundle -> name.equals(bundle.getSymbolicName())
                                || name.equals(Long.toString(bundle.getBundleId())))
                        .toList();
        if (found.isEmpty()) {
            throw ScriptException.unknown(
                    Place.NOWHERE,
                    "installed bundle or feature",
                    name,
                    Stream.of(context.getBundles())
                            .flatMap(bundle -> Stream.ofNullable(bundle.getSymbolicName()))
                            .toList());
        }
        return found;
    }

    /** The symbolic names of some bundles, and of all that import their packages and so would stop with them. */
    public Set<String> withDependants(List<Bundle> bundles) {
        return context.getBundle(0).adapt(FrameworkWiring.class).getDependencyClosure(bundles).stream()
                .flatMap(bundle -> Stream.ofNullable(bundle.getSymbolicName()))
                .collect(Collectors.toSet());
    }

    public synchronized void uninstall(Bundle bundle) throws BundleException, IOException {
        String name = bundle.getSymbolicName();
        if (bundle.getState() != Bundle.UNINSTALLED) {
            bundle.uninstall();
            refresh(bundle);
        }
        Path folder = store;
        if (folder != null) {
            Files.deleteIfExists(folder.resolve(name + ".jar"));
        }
    }

    private String undo(@Nullable Bundle bundle, boolean wasInstalled) {
        try {
            if (bundle == null) {
                return "";
            }
            if (!wasInstalled) {
                bundle.uninstall();
                return "";
            }
            Path good = lastGood(bundle.getSymbolicName());
            bundle.update(Files.exists(good) ? Files.newInputStream(good) : null);
            refresh(bundle);
            start(bundle);
            return "; the one before it runs on";
        } catch (IOException | BundleException failure) {
            return "; nor can the one before it be put back: " + failure.getMessage();
        }
    }

    private static void start(Bundle bundle) throws BundleException {
        if (bundle.getHeaders("").get(Constants.FRAGMENT_HOST) == null) {
            bundle.start();
        }
    }

    /** Lets go of the bundle's earlier classes. */
    private void refresh(Bundle bundle) {
        var done = new CountDownLatch(1);
        context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(List.of(bundle), event -> done.countDown());
        try {
            var unused = done.await(REFRESH_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<Bundle> named(String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findFirst();
    }

    private Path lastGood(String symbolicName) {
        return context.getDataFile(symbolicName + ".jar").toPath();
    }

    private static List<Path> entriesOf(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry ->
                            Files.isDirectory(entry) || entry.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private static String symbolicNameOf(Path jar) {
        if (!Files.exists(jar)) {
            throw refusal(jar, "there is no such jar or feature");
        }
        try {
            Manifest manifest = manifestOf(jar);
            String header =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME);
            String name = header == null ? "" : header.split(";", 2)[0].strip();
            if (!name.matches("[\\w-]+(\\.[\\w-]+)*")) {
                throw refusal(
                        jar,
                        "this is no OSGi bundle: its manifest has no valid Bundle-SymbolicName; build it with bnd");
            }
            return name;
        } catch (IOException failure) {
            throw refusal(jar, "this is no whole jar: " + failure.getMessage());
        }
    }

    private static @Nullable Manifest manifestOf(Path jar) throws IOException {
        if (Files.isDirectory(jar)) {
            try (InputStream in = Files.newInputStream(jar.resolve(JarFile.MANIFEST_NAME))) {
                return new Manifest(in);
            }
        }
        try (var file = new JarFile(jar.toFile())) {
            return file.getManifest();
        }
    }

    private static ScriptException refusal(Path jar, String message) {
        return new ScriptException(new Place(jar.toString(), 0, 0, ""), message);
    }
}
