package weir.launcher.felix;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.connect.ConnectContent;
import org.osgi.framework.connect.ConnectModule;
import org.osgi.framework.connect.ModuleConnector;

/**
 * Has Felix take a bundle's classes from the program's class path, if its jar is on that too, by OSGi Connect. Java can then keep them
 * ready in its class-data archive. Such a bundle cannot be updated, or see a package that is not on the class path.
 */
final class ClassPathBundles implements ModuleConnector {
    private final Map<String, Path> byLocation = new HashMap<>();

    ClassPathBundles(List<Path> jars) {
        jars.forEach(jar -> byLocation.put(addressOf(jar), jar));
    }

    static ClassPathBundles ofThisProgram() {
        return new ClassPathBundles(
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .map(Path::of)
                        .toList());
    }

    static String addressOf(Path jar) {
        return jar.toAbsolutePath().normalize().toUri().toString();
    }

    @Override
    public void initialize(File storage, Map<String, String> configuration) {}

    @Override
    public Optional<ConnectModule> connect(String location) {
        return Optional.ofNullable(byLocation.get(location))
                .map(jar -> () -> new JarContent(new ZipFile(jar.toFile())));
    }

    @Override
    public Optional<BundleActivator> newBundleActivator() {
        return Optional.empty();
    }

    private record JarContent(ZipFile jar) implements ConnectContent {
        /** With none, Felix reads the manifest. */
        @Override
        public Optional<Map<String, String>> getHeaders() {
            return Optional.empty();
        }

        @Override
        public Iterable<String> getEntries() {
            return jar.stream().map(ZipEntry::getName).toList();
        }

        @Override
        public Optional<ConnectEntry> getEntry(String path) {
            return Optional.ofNullable(jar.getEntry(path)).map(entry -> new JarContentEntry(jar, entry));
        }

        @Override
        public Optional<ClassLoader> getClassLoader() {
            return Optional.of(ClassLoader.getSystemClassLoader());
        }

        @Override
        public void open() {}

        @Override
        public void close() throws IOException {
            jar.close();
        }
    }

    private record JarContentEntry(ZipFile jar, ZipEntry entry) implements ConnectContent.ConnectEntry {
        @Override
        public String getName() {
            return entry.getName();
        }

        @Override
        public long getContentLength() {
            return entry.getSize();
        }

        @Override
        public long getLastModified() {
            return entry.getTime();
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return jar.getInputStream(entry);
        }
    }
}
