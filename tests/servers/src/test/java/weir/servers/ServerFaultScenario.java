package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import weir.kit.Tail;

/** A server with four queries on one stream, each into a sink of its own, and the faults that befall it. */
final class ServerFaultScenario implements AutoCloseable {
    private static final List<String> QUERIES = List.of("copies", "counts", "stored", "posted");

    final List<String> events = new ArrayList<>();
    final ServerProcess server;

    private final Random random;
    private final PostgresServer database;
    private final Path out;
    private final String table;
    private final FaultyReadingHttpSender fleet;
    private final IdCollectingWebhook webhook = new IdCollectingWebhook();
    private final Map<String, Integer> versions = new HashMap<>();
    private final Map<String, String> scripts = new LinkedHashMap<>();

    /** A stream can be defined anew only together with all its queries. */
    private final boolean inOneScript;

    private int hookAddress;
    private int marks;

    ServerFaultScenario(long seed, Path folder, PostgresServer database) throws Exception {
        this.database = database;
        random = new Random(seed);
        inOneScript = seed % 2 == 0;
        fleet = new FaultyReadingHttpSender(random);
        server = new ServerProcess(folder);
        out = Files.createDirectory(folder.resolve("out"));
        table = "readings_" + seed;
        database.execute("CREATE TABLE " + table + " (id bigint, n bigint CHECK (n >= 0), note varchar)");
        mendSinks();
        deploy("readings");
        for (String query : QUERIES) {
            deploy(query);
        }
        server.start();
        awaitDeployed();
    }

    /** Some rows, and one fault. */
    void disturb() throws Exception {
        for (int bodies = random.nextInt(4); bodies > 0; bodies--) {
            fleet.send(fleet.readings());
        }
        String query = QUERIES.get(random.nextInt(QUERIES.size()));
        switch (random.nextInt(12)) {
            case 0 -> {
                awaitDeployed();
                fleet.send(note("rubbish", fleet.rubbish()));
            }
            case 1 -> webhook.fail("/" + hookAddress, note("the webhook fails", random.nextBoolean() ? 503 : 404));
            case 2 -> {
                hookAddress = note("the webhook moves", hookAddress + 1);
                deploy("posted", versions.get("posted") + 2);
            }
            case 3 -> database.execute(note("the table refuses", "REVOKE INSERT ON " + table + " FROM writer"));
            case 4 -> mendSinks();
            case 5, 6, 7 -> deploy(note("edit " + query, query));
            case 8 -> deploy(inOneScript ? note("edit the stream", "readings") : note("edit " + query, query));
            case 9 -> killDuringPost();
            case 10 -> restart(query);
            default -> Thread.sleep(random.nextInt(300));
        }
    }

    private void killDuringPost() throws Exception {
        String body = note("kill during a post", fleet.readings());
        CompletableFuture<Boolean> attempt = CompletableFuture.supplyAsync(() -> fleet.offer(body));
        Thread.sleep(random.nextInt(random.nextBoolean() ? 10 : 250));
        server.kill();
        attempt.join();
        server.start();
        fleet.send(body);
    }

    private void restart(String query) throws Exception {
        if (random.nextInt(3) == 0) {
            note("stop", 0);
            server.stop();
        } else {
            note("kill", 0);
            server.kill();
        }
        if (random.nextBoolean()) {
            deploy(note("edit " + query + " meanwhile", query));
        }
        server.start();
        if (random.nextInt(4) == 0) {
            Thread.sleep(note("kill while starting", random.nextInt(2500)));
            server.kill();
            server.start();
        }
    }

    private void mendSinks() throws SQLException {
        webhook.mend();
        database.execute(note("the sinks are mended", "GRANT ALL ON " + table + " TO writer"));
    }

    /** Lets all come to rest, and checks each query's sum. It gives what was set aside so far, by the reason. */
    Map<String, Long> balance() throws Exception {
        mendSinks();
        awaitDeployed();
        fleet.closeWindows();
        var expected = new TreeMap<String, Long>();
        QUERIES.forEach(query -> expected.put(query, fleet.acknowledged()));
        try {
            Tail.await("the sums balanced", () -> accounted().equals(expected));
        } catch (AssertionError never) {
            assertThat(accounted()).as("%s", server.get("/api/overview")).isEqualTo(expected);
        }
        for (String query : List.of("copies", "stored", "posted")) {
            assertThat(idsOf(query)).as(query).doesNotHaveDuplicates();
        }
        var reasons = new TreeMap<String, Long>();
        server.get("/api/overview")
                .findValues("lost")
                .forEach(lost -> lost.properties()
                        .forEach(each ->
                                reasons.merge(each.getKey(), each.getValue().asLong(), Long::sum)));
        return reasons;
    }

    private Map<String, Long> accounted() {
        JsonNode overview = server.get("/api/overview");
        long ofStream = 0;
        for (JsonNode input : overview.path("inputs")) {
            ofStream += rowsIn(input.path("lost"));
        }
        var sums = new TreeMap<String, Long>();
        for (JsonNode query : overview.path("queries")) {
            String name = query.path("name").asText();
            long results = name.equals("counts")
                    ? firstCells("counts").stream().mapToLong(Long::longValue).sum()
                    : idsOf(name).size();
            sums.put(name, results + ofStream + rowsIn(query.path("lost")));
        }
        return sums;
    }

    /** A duplicate was acknowledged once, and an interruption is no row. */
    private static long rowsIn(JsonNode lost) {
        return lost.properties().stream()
                .filter(each -> !List.of("duplicate", "interrupted").contains(each.getKey()))
                .mapToLong(each -> each.getValue().asLong())
                .sum();
    }

    private List<Long> idsOf(String query) {
        return switch (query) {
            case "stored" ->
                database.rows("SELECT id FROM " + table).stream()
                        .map(Long::valueOf)
                        .toList();
            case "posted" -> webhook.ids();
            default -> firstCells(query);
        };
    }

    /** Of all the files that a sink has had, since each change of its columns starts a new one. */
    private List<Long> firstCells(String sink) {
        try (Stream<Path> files = Files.list(out)) {
            var cells = new ArrayList<Long>();
            for (Path file : files.filter(each -> each.getFileName().toString().startsWith(sink))
                    .toList()) {
                String text = Files.readString(file);
                text.substring(0, text.lastIndexOf('\n') + 1)
                        .lines()
                        .skip(1)
                        .forEach(line -> cells.add(Long.valueOf(line.split(",", -1)[0])));
            }
            return cells;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void deploy(String name) throws IOException {
        deploy(name, versions.getOrDefault(name, 0) + 1);
    }

    /** Versions take turns in their selects. The unused sink at the end shows that this one has been deployed. */
    private void deploy(String name, int version) throws IOException {
        versions.put(name, version);
        boolean odd = version % 2 == 1;
        String script = switch (name) {
            case "readings" -> """
                CREATE STREAM readings (id BIGINT, ts TIMESTAMP, v STRING, note STRING) ORDER BY ts SLACK 5 SECONDS
                  WITH (transport = 'http', port = %d, unique = 'id', heartbeat = 'id IS NULL', max_body = '%d MB');
                """.formatted(fleet.port, odd ? 1 : 2);
            case "copies" -> """
                CREATE SINK copy_file WITH (path = '../../out/copies.csv');
                CREATE QUERY copies AS INSERT INTO copy_file SELECT id, CAST(v AS BIGINT) AS n%s FROM readings;
                """.formatted(odd ? "" : ", ts");
            case "counts" -> """
                CREATE SINK count_file WITH (path = '../../out/counts.csv');
                CREATE QUERY counts AS INSERT INTO count_file
                SELECT COUNT(*) AS n, SUM(CAST(v AS BIGINT)) AS total FROM readings [TUMBLE 10 SECONDS] GROUP BY %s;
                """.formatted(odd ? "LENGTH(note)" : "id % 3");
            case "stored" -> """
                CREATE SINK warehouse WITH (%s, table = '%s');
                CREATE QUERY stored AS INSERT INTO warehouse SELECT id, CAST(v AS BIGINT) * %d AS n, note FROM readings;
                """.formatted(database.options().replace("'weir'", "'writer'"), table, odd ? 1 : 2);
            default -> """
                CREATE SINK hook WITH (transport = 'http', url = '%s');
                CREATE QUERY posted AS INSERT INTO hook SELECT id, note%s FROM readings;
                """.formatted(webhook.url("/" + hookAddress), odd ? "" : ", v");
        };
        scripts.put(name, script + "CREATE SINK " + name + "_" + version + " WITH (path = 'unused.csv');");
        server.deploy(
                inOneScript ? "all.cql" : name + ".cql",
                inOneScript ? String.join("\n", scripts.values()) : scripts.get(name));
    }

    /** A script shows in the catalog before its queries have started, but the next is deployed only after that. */
    private void awaitDeployed() throws IOException, InterruptedException {
        for (var each : versions.entrySet()) {
            server.awaitDefined(each.getKey() + "_" + each.getValue());
        }
        String mark = "mark_" + ++marks;
        server.deploy("mark.cql", "CREATE SINK " + mark + " WITH (path = 'unused.csv');");
        server.awaitDefined(mark);
    }

    private <T> T note(String event, T value) {
        events.add(event);
        return value;
    }

    @Override
    public void close() {
        server.close();
        webhook.close();
    }
}
