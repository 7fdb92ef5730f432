package weir.flink.task;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import weir.launcher.felix.WeirInstallationFolder;

/** The bundles that travel with a job, as a jar that Flink puts on the class path of its tasks. */
public final class JobBundlesJar {
    private static final String RESOURCE = "weir-cargo.zip";

    private JobBundlesJar() {}

    /** @param added bundles beside the distribution's */
    public static void pack(WeirInstallationFolder distribution, List<Path> added, Path jar) throws IOException {
        try (var outer = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            outer.setLevel(Deflater.NO_COMPRESSION);
            outer.putNextEntry(new ZipEntry(RESOURCE));
            var inner = new ZipOutputStream(outer);
            inner.setLevel(Deflater.NO_COMPRESSION);
            for (Path bundle : Stream.concat(Stream.of(distribution.api()), distribution.engineBundles().stream())
                    .toList()) {
                add(bundle, "bundles/" + distribution.home().resolve("bundles").relativize(bundle), inner);
            }
            // Features are installed in the order of their names, and of equal rankings the first wins.
            for (int index = 0; index < added.size(); index++) {
                Path bundle = added.get(index);
                add(
                        bundle,
                        String.format(
                                Locale.ROOT, "bundles/~added/%04d%s", index, Files.isDirectory(bundle) ? "" : ".jar"),
                        inner);
            }
            inner.finish();
        }
    }

    private static void add(Path bundle, String name, ZipOutputStream zip) throws IOException {
        try (Stream<Path> files = Files.walk(bundle, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                zip.putNextEntry(new ZipEntry(Path.of(name)
                        .resolve(bundle.relativize(file))
                        .toString()
                        .replace(File.separatorChar, '/')));
                Files.copy(file, zip);
            }
        }
    }

    /** Makes a distribution of the bundles jar that a class loader has. */
    static WeirInstallationFolder unpack(ClassLoader loader, Path folder) throws IOException {
        try (var zip =
                new ZipInputStream(requireNonNull(loader.getResourceAsStream(RESOURCE), "the job has no bundles"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName()).normalize();
                if (!file.startsWith(folder)) {
                    throw new IOException(entry.getName() + " lies outside the job's bundles");
                }
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        return new WeirInstallationFolder(folder);
    }
}
