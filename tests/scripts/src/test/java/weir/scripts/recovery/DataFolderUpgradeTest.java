package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.engine.Query;
import weir.scripts.StockWorkbench;

/**
 * Each folder {@code format-N} is a data folder as the Weir of that format left it, halfway through the same readings. None may
 * ever change. For a new format, {@code -Dstore=format-N} writes one.
 */
class DataFolderUpgradeTest {
    private static final Path STORED = Path.of("src/test/stored");
    private static final int HALFWAY = 112;
    private static final int END = 200;

    @TempDir
    static Path folder;

    private static Map<String, String> undisturbed;

    @BeforeAll
    static void runUndisturbed() throws Exception {
        String name = System.getProperty("store");
        if (name != null && name.startsWith("format-")) {
            store(STORED.resolve(name));
        }
        var transport = new ReplayableTransport();
        try (SessionInDataFolder sessionFolder = begin(transport, "undisturbed")) {
            undisturbed = finish(sessionFolder, transport);
        }
        assertThat(undisturbed)
                .hasSize(9)
                .allSatisfy((file, text) -> assertThat(text.lines()).as(file).hasSizeGreaterThan(3));
    }

    static List<Path> formats() throws IOException {
        try (Stream<Path> folders = Files.list(STORED)) {
            return folders.filter(each -> each.getFileName().toString().startsWith("format-"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void whatAnEarlierWeirStoredOpensWhole(Path stored) throws Exception {
        var transport = new ReplayableTransport();
        try (var sessionFolder =
                new SessionInDataFolder(StockWorkbench.STOCK.with(transport), folder.resolve(stored.getFileName()))) {
            SessionInDataFolder.copy(STORED.resolve("script"), sessionFolder.folder);
            SessionInDataFolder.copy(stored, sessionFolder.folder);
            sessionFolder.open();
            assertThat(sessionFolder.session.intakes())
                    .anyMatch(intake ->
                            intake.live() && intake.read() == readings(HALFWAY).size());
            // What was read before the checkpoint must not be needed again.
            readings(HALFWAY).forEach(line -> transport.lines.add("spoilt"));
            sessionFolder.resume();
            sessionFolder.await("paused", Query.State.PAUSED);
            sessionFolder.session.query("paused").resume();
            assertThat(finish(sessionFolder, transport)).isEqualTo(undisturbed);
        }
    }

    private static void store(Path target) throws Exception {
        var transport = new ReplayableTransport();
        try (SessionInDataFolder sessionFolder = begin(transport, "stored")) {
            sessionFolder.session.query("paused").pause();
            sessionFolder.await("paused", Query.State.PAUSED);
            for (String line : readings(HALFWAY)) {
                transport.lines.add(line);
                sessionFolder.awaitRead(transport.lines.size());
            }
            sessionFolder.checkpoint();
            sessionFolder.crash();
            Files.createDirectory(target);
            SessionInDataFolder.copy(sessionFolder.folder.resolve("checkpoints"), target.resolve("checkpoints"));
            SessionInDataFolder.copy(sessionFolder.folder.resolve("out"), target.resolve("out"));
        }
    }

    private static SessionInDataFolder begin(ReplayableTransport transport, String name) throws IOException {
        var sessionFolder = new SessionInDataFolder(StockWorkbench.STOCK.with(transport), folder.resolve(name));
        SessionInDataFolder.copy(STORED.resolve("script"), sessionFolder.folder);
        sessionFolder.open().start(sessionFolder.read("everything.cql"));
        return sessionFolder;
    }

    private static Map<String, String> finish(SessionInDataFolder sessionFolder, ReplayableTransport transport)
            throws Exception {
        List<String> all = readings(END);
        transport.lines.addAll(all.subList(transport.lines.size(), all.size()));
        transport.ended = true;
        for (Query query : sessionFolder.session.queries()) {
            sessionFolder.await(query.name(), Query.State.ENDED);
        }
        try (Stream<Path> files = Files.list(sessionFolder.folder.resolve("out"))) {
            return files.map(file -> file.getFileName().toString())
                    .collect(Collectors.toMap(file -> file, file -> sessionFolder.read("out/" + file)));
        }
    }

    /** Three devices report every 5 ticks, with outages, repeats, late rows and broken ones. */
    private static List<String> readings(int until) {
        var random = new Random(1);
        var lines = new ArrayList<String>();
        for (int time = 0; time < until; time++) {
            int luck = random.nextInt(20);
            if (time % 5 < 3 && luck > 1) {
                String line = "{\"ts\": %d, \"k\": \"%s\", \"v\": %d, \"seq\": %d}"
                        .formatted(luck == 2 ? time - 10 : time, "abc".charAt(time % 5), random.nextInt(6), time / 5);
                lines.addAll(luck == 3 ? List.of(line, line) : List.of(luck == 4 ? "broken" : line));
            }
        }
        return lines;
    }
}
