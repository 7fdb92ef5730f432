package weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionArchiveIT {
    private static final String NOBODY = "65534";

    @TempDir
    Path folder;

    /** It runs on each Java that Debian's folder has, as well as on this one. */
    @Test
    void unpackedIntoAFolderWithASpaceItServesAUserWhoIsNotRoot() throws Exception {
        Path work = Files.createDirectory(folder.resolve("my work"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
        InstalledPrograms.succeed(InstalledPrograms.command(
                folder,
                InstalledPrograms.find("unzip"),
                "-q",
                only(InstalledPrograms.ROOT.resolve("launcher/felix/target"), "weir-*.zip"),
                "-d",
                "my programs"));
        Path home = only(folder.resolve("my programs"), "weir-*");

        for (Path java : javas()) {
            assertThat(weir(home, java, work, "run", home.resolve("examples/transit/ridership.cql")))
                    .as(java.toString())
                    .startsWith("hour,bus,")
                    .contains("PARTIAL,0.6,1,NO: scans missing")
                    .doesNotContain("WARNING");
        }
        Path java = Path.of(System.getProperty("java.home"));
        assertThat(weir(home, java, work, "init", home.resolve("examples/traffic/messages.csv")))
                .contains("weir run messages.cql");
        assertThat(weir(home, java, work, "run", "messages.cql", "--report", "my report.html"))
                .contains("the report is in my report.html");
        assertThat(work.resolve("my report.html")).content(UTF_8).contains("\"title\":\"messages.cql\"");
    }

    private static String weir(Path home, Path java, Path work, Object... arguments) throws Exception {
        ProcessBuilder command = InstalledPrograms.command(
                work,
                Stream.concat(Stream.of(home.resolve("bin/weir")), Stream.of(arguments))
                        .toArray());
        if (InstalledPrograms.AS_ROOT) {
            command.command()
                    .addAll(
                            0,
                            List.of(
                                    InstalledPrograms.find("setpriv").toString(),
                                    "--reuid",
                                    NOBODY,
                                    "--regid",
                                    NOBODY,
                                    "--clear-groups"));
        }
        command.environment().put("JAVA_HOME", java.toString());
        return InstalledPrograms.succeed(command);
    }

    private static Set<Path> javas() throws IOException {
        var homes =
                new TreeSet<>(Set.of(Path.of(System.getProperty("java.home")).toRealPath()));
        for (Path home :
                Files.isDirectory(Path.of("/usr/lib/jvm")) ? all(Path.of("/usr/lib/jvm"), "*") : List.<Path>of()) {
            Path release = home.resolve("release");
            if (Files.exists(release)
                    && Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)")
                            .matcher(Files.readString(release))
                            .find()) {
                homes.add(home.toRealPath());
            }
        }
        return homes;
    }

    private static Path only(Path folder, String glob) throws IOException {
        assertThat(all(folder, glob)).hasSize(1);
        return all(folder, glob).get(0);
    }

    private static List<Path> all(Path folder, String glob) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            return StreamSupport.stream(entries.spliterator(), false).toList();
        }
    }
}
