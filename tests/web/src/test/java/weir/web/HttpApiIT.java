package weir.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpApiIT {
    private static ServerUnderTest server;
    private static OpenApiDescription description;

    @BeforeAll
    static void serve(@TempDir Path folder) throws Exception {
        server = new ServerUnderTest(folder);
        description = new OpenApiDescription(server);
        server.write("cars.csv", "depot,car\nnorth,a\nnorth,b\n");
        server.write("speeds.csv", "ts,car,speed\n0,a,1\n0,b,200\n10,a,3\n15,x,4\n20,a,fast\n20,b,5\n");
        server.write("speeds.ttl", ServerUnderTest.ONTOLOGY);
        server.run("""
        CREATE TABLE cars (depot STRING, car STRING) WITH (path = 'cars.csv');
        CREATE STREAM speeds (ts BIGINT, car STRING, speed DOUBLE) ORDER BY ts WITH (path = 'speeds.csv');
        CREATE HIERARCHY ON speeds (depot, car) FROM cars;
        CREATE COMPLETENESS ON speeds WITH (every = '10');
        CREATE QUALITY ON speeds WITH (ontology = 'speeds.ttl');
        CREATE QUERY speeds AS SELECT car, speed FROM speeds;""");
        server.await(
                "/api/queries/speeds",
                query -> query.at("/summary/state").asText().equals("ended"));
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.log()).doesNotContain(server.token, "\tat ");
    }

    @Test
    void everyRouteButHealthIsRefusedWithNoTokenAndWithAWrongOne() {
        assertThat(description.routes()).hasSize(20);
        for (OpenApiDescription.DescribedRoute route : description.routes()) {
            for (String header : List.of(
                    "",
                    "Bearer ",
                    "Bearer " + "0".repeat(server.token.length()),
                    "Bearer " + server.token.substring(1),
                    "Basic " + server.token)) {
                var request = server.request(
                        route.method(), route.to("speeds") + "?token=" + server.token, "DROP QUERY speeds");
                HttpResponse<String> answer =
                        server.send(header.isEmpty() ? request : request.header("Authorization", header));
                assertThat(answer.statusCode())
                        .as("%s %s with '%s'", route.method(), route.path(), header)
                        .isEqualTo(route.path().startsWith("/health") ? 200 : 401);
                assertThat(answer.body()).doesNotContain("speeds", server.token);
            }
        }
        assertThat(server.ask("GET", "/api/queries/speeds", "").statusCode()).isEqualTo(200);
    }

    @Test
    void everyRouteIsRefusedToAnotherOriginEvenWithTheToken() {
        for (OpenApiDescription.DescribedRoute route : description.routes()) {
            for (String origin : List.of("http://elsewhere.example", "null", "http://127.0.0.1:1")) {
                HttpResponse<String> answer = server.ask(route.method(), route.to("speeds"), "", "Origin", origin);
                assertThat(answer.statusCode()).as(route.path()).isEqualTo(403);
                assertThat(answer.headers().map()).doesNotContainKey("access-control-allow-origin");
            }
        }
        assertThat(server.ask("GET", "/api/overview", "", "Sec-Fetch-Site", "same-site")
                        .statusCode())
                .isEqualTo(403);
        assertThat(server.ask("GET", "/api/overview", "", "Origin", "http://" + server.address.getAuthority())
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void everyRouteAnswersAsItIsDescribed() throws Exception {
        server.await("/api/streams/speeds/timeline", HttpApiIT::isRead);
        server.await("/api/streams/speeds/quality", HttpApiIT::isRead);
        for (OpenApiDescription.DescribedRoute route : description.routes()) {
            server.run("CREATE OR REPLACE QUERY spare AS SELECT 1");
            String body = route.path().endsWith("check")
                    ? "SELECT nothing"
                    : route.method().equals("POST") ? "SELECT 2" : "";
            HttpResponse<String> answer = server.ask(
                    route.method(),
                    route.to(route.method().equals("GET") ? "speeds" : "spare") + "?metric=sound",
                    body);
            JsonNode described = route.operation().at("/responses/" + answer.statusCode());
            assertThat(answer.statusCode() < 300 && !described.isMissingNode())
                    .as(route.path() + ": " + answer.body())
                    .isTrue();
            if (described.at("/content").has("application/json")) {
                description.check(
                        ServerUnderTest.json(answer), described.at("/content/application~1json/schema"), route.path());
            }
        }
    }

    @Test
    void aTimelineHasTheOutagesAndTheStrangersAndThenOnlyNews() throws Exception {
        JsonNode timeline = server.await("/api/streams/speeds/timeline", HttpApiIT::isRead);
        assertThat(timeline.get("span")).hasToString("{\"start\":0,\"end\":21}");
        assertThat(timeline.get("outages")
                        .valueStream()
                        .map(outage -> timeline.at("/devices/" + outage.get("device") + "/path/1")
                                        .asText() + " " + outage.get("since") + " " + outage.get("until")))
                .containsExactly("b 10 20", "a 20 null");
        assertThat(timeline.at("/strangers/first")).hasToString("[\"x\"]");

        JsonNode later = server.get(
                "/api/streams/speeds/timeline?after=" + timeline.get("cursor").asText());
        assertThat(later.get("devices").isNull()).isTrue();
        assertThat(later.get("outages")).isEmpty();
    }

    @Test
    void qualityLeadsToTheRuleThatFired() throws Exception {
        JsonNode first = server.await("/api/streams/speeds/quality?metric=sound", HttpApiIT::isRead)
                .at("/metrics/0/buckets/0");
        assertThat(first.get("mean").asDouble()).isEqualTo(0.5);
        assertThat(first.get("findings"))
                .hasToString("[{\"time\":0,\"device\":\"b\",\"value\":0.0,\"reason\":\"tooFast: speed = 200.0\"}]");
    }

    @Test
    void resultsComeAsEventsThatLoseNoDigitAndSayWhatWasSkipped() throws Exception {
        server.run(
                "CREATE QUERY \"a/b %\" AS SELECT 9007199254740993 AS big, '</script>' AS text, CAST('NaN' AS DOUBLE) AS odd");
        assertThat(server.ask("GET", "/api/queries/a%2Fb%20%25/rows", "").body())
                .contains("\"rows\":[[\"9007199254740993\",\"\\u003c/script>\",\"NaN\"]]")
                .containsPattern("event: end\ndata: .*\"ended\"");

        server.run("CREATE QUERY exact AS SELECT 12345678901234567890.10 AS price, ARRAY[9007199254740993] AS ids");
        assertThat(server.ask("GET", "/api/queries/exact/rows", "").body())
                .contains("\"rows\":[[\"12345678901234567890.10\",\"[9007199254740993]\"]]");
        assertThat(server.ask("GET", "/api/queries/exact", "").body())
                .contains("\"type\":\"decimal\"", "\"type\":\"array\"");

        server.run(
                "CREATE STREAM many (ts TIMESTAMP, seq BIGINT) ORDER BY ts WITH (transport = 'generator', devices = 1, every = '1 second', length = '20000 seconds'); CREATE QUERY many AS SELECT seq FROM many");
        server.await(
                "/api/queries/many",
                query -> query.at("/summary/state").asText().equals("ended"));
        assertThat(server.ask("GET", "/api/queries/many/rows", "").body())
                .contains("id: 20000\n")
                .containsPattern("\"skipped\":1\\d{4},");
        assertThat(server.ask("GET", "/api/queries/many/rows", "", "Last-Event-ID", "19998")
                        .body())
                .contains("\"skipped\":0", "\"rows\":[[19999],[20000]]");
    }

    @Test
    void healthFailsWhileAQueryHasFailedAndTellsNoMore() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.run("CREATE STREAM unheard (n BIGINT) WITH (transport = 'tcp', port = " + taken.getLocalPort()
                    + "); CREATE QUERY deaf AS SELECT n FROM unheard");
            server.await(
                    "/api/queries/deaf",
                    query -> query.at("/summary/state").asText().equals("failed"));
        }
        HttpResponse<String> down = server.send(server.request("GET", "/health", ""));
        int live = server.send(server.request("GET", "/health/live", "")).statusCode();
        server.run("DROP QUERY deaf; DROP STREAM unheard");

        assertThat(down.statusCode()).isEqualTo(503);
        assertThat(down.body()).isEqualTo("{\"status\":\"down\"}");
        assertThat(live).isEqualTo(200);
        assertThat(server.get("/health").get("status").asText()).isEqualTo("up");
    }

    @Test
    void strangersWhoReadNoAnswerKeepNobodyOut() throws Exception {
        var strangers = new ArrayList<Socket>();
        byte[] requests = "GET / HTTP/1.1\r\nHost: here\r\n\r\n".repeat(100).getBytes(StandardCharsets.UTF_8);
        try {
            while (strangers.size() < 250) {
                var stranger = new Socket(server.address.getHost(), server.address.getPort());
                strangers.add(stranger);
                stranger.getOutputStream().write(requests);
            }
            assertThat(server.send(server.request("GET", "/", "")).headers().firstValue("Connection"))
                    .contains("close");
            assertThat(server.ask("GET", "/api/overview", "").statusCode()).isEqualTo(200);
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    @Test
    void aPostedSetEndsWithItsScript() {
        server.run("SET time_zone = 'Asia/Tokyo'");
        assertThat(server.get("/api/overview").get("zone").asText()).isEqualTo("UTC");
    }

    @Test
    void aWrongScriptChangesNothingAndItsSecretIsNotSentBack() {
        HttpResponse<String> answer = server.ask(
                "POST",
                "/api/scripts",
                "CREATE VIEW fine AS SELECT 1;\nCREATE SINK s WITH (transport = 'mqt', password = 'hunter2')");
        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(ServerUnderTest.json(answer).at("/problems/0/line").asInt()).isEqualTo(2);
        assertThat(answer.body()).contains("did you mean 'mqtt'").doesNotContain("hunter2");
        server.ask("POST", "/api/check", "CREATE VIEW fine AS SELECT 1");
        assertThat(server.get("/api/overview").get("catalog").findValuesAsText("name"))
                .doesNotContain("fine");
        assertThat(server.ask("GET", "/api/queries/speed", "").body()).contains("did you mean 'speeds'");
        assertThat(server.ask("PUT", "/api/scripts", "").headers().firstValue("Allow"))
                .contains("POST");
    }

    @Test
    void aMaterializedViewIsListedAndReadAsJsonOrCsv() throws Exception {
        server.write("kwh.csv", "ts,meter,kwh\n0,a,1\n1,b,2\n2,a,3\n10,a,4\n");
        server.run("""
                CREATE STREAM kwh (ts BIGINT, meter STRING, kwh BIGINT) ORDER BY ts SLACK 0 WITH (path = 'kwh.csv', follow = true);
                CREATE MATERIALIZED VIEW sums AS SELECT window_start, meter, SUM(kwh) AS kwh FROM kwh [TUMBLE 10] GROUP BY meter;""");
        server.await("/api/queries/sums", query -> query.at("/summary/rows").asInt() >= 2);
        String select = "SELECT * FROM sums WHERE meter = 'a'";

        assertThat(server.get("/api/views").at("/0/key")).hasToString("[\"meter\",\"window_start\"]");
        assertThat(ServerUnderTest.json(server.ask("POST", "/api/select", select)))
                .hasToString("[{\"window_start\":0,\"meter\":\"a\",\"kwh\":4}]");
        assertThat(server.ask("POST", "/api/select", select, "Accept", "text/csv")
                        .body()
                        .lines())
                .containsExactly("window_start,meter,kwh", "0,a,4");
        assertThat(server.ask("POST", "/api/select", "SELECT * FROM kwh").statusCode())
                .isEqualTo(400);
        assertThat(server.ask("POST", "/api/select", "DROP VIEW sums; SELECT 1").statusCode())
                .isEqualTo(200);
        assertThat(server.get("/api/views")).hasSize(1);
    }

    @Test
    void aLongAnswerIsWholeOrElseAnError() {
        String select = """
                CREATE STREAM long (ts TIMESTAMP, seq BIGINT) ORDER BY ts SLACK 0s WITH (transport = 'generator', devices = 1, every = '1 second', length = '60000 seconds');
                SELECT ts, CAST(CASE WHEN seq < %d THEN '1' ELSE 'x' END AS BIGINT) AS one FROM long""";

        assertThat(ServerUnderTest.json(server.ask("POST", "/api/select", select.formatted(99_000))))
                .hasSize(60_000);
        assertThat(server.ask("POST", "/api/select", select.formatted(59_000)).statusCode())
                .isEqualTo(409);
    }

    @Test
    void prometheusGetsTheCounts() {
        assertThat(server.ask("GET", "/metrics", "").body())
                .contains(
                        "weir_input_lost_rows_total{input=\"speeds\",reason=\"unreadable\"} 1.0\n",
                        "weir_query_rows_total{query=\"speeds\"} 5.0\n",
                        "weir_query_state{query=\"speeds\",state=\"ended\"} 1.0\n");
    }

    @Test
    void aLiveStreamIsWatchedFromItsFirstRowAndAgainOnceItIsRedefined() throws Exception {
        server.write("live.csv", "ts,car\n0,a\n0,b\n10,a\n20,a\n");
        String script = """
        CREATE STREAM live (ts BIGINT, car STRING) ORDER BY ts SLACK %d WITH (path = 'live.csv', follow = true);
        CREATE HIERARCHY ON live (depot, car) FROM cars;
        CREATE COMPLETENESS ON live WITH (every = '10');
        CREATE QUERY live AS SELECT * FROM live;""";
        server.write("live.cql", script.formatted(0));
        JsonNode first = server.await(
                "/api/streams/live/timeline",
                timeline -> timeline.at("/span/end").asInt() == 20);
        assertThat(first.at("/span/start").asInt()).isZero();
        assertThat(first.get("outages"))
                .hasToString("[{\"device\":1,\"since\":10,\"until\":null,\"reason\":\"no evidence\"}]");

        server.write("live.cql", script.formatted(5));
        server.await(
                "/api/streams/live/timeline", timeline -> timeline.path("span").isNull());
        server.append("live.csv", "30,a\n40,a\n");
        server.await(
                "/api/streams/live/timeline",
                timeline -> timeline.at("/span/end").asInt() == 35);
        server.ask("DELETE", "/api/queries/live", "");
        JsonNode last = server.await("/api/streams/live/timeline", HttpApiIT::isRead);
        assertThat(last.at("/state/trouble").asText()).isEqualTo("no query reads live");
        assertThat(last.get("outages")).hasSize(1);
    }

    @Test
    void aLateRowVoidsThePictureAsItDoesTheLabel() throws Exception {
        server.write("said.csv", "since,until\n0,\n");
        server.write("late.csv", "ts,car\n0,a\n10,b\n20,b\n30,a\n7,b\n7,b\n40,a\n");
        server.run("""
        CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
        CREATE STREAM late (twice AS 2 * ts, ts BIGINT, car STRING) ORDER BY ts SLACK 0 WITH (path = 'late.csv');
        CREATE HIERARCHY ON late (depot, car) FROM cars;
        CREATE COMPLETENESS ON late FROM said;
        CREATE QUERY late AS SELECT 'COMPLETE', COMPLETENESS() FROM late [TUMBLE 100] GROUP BY car EMIT CHANGES;""");
        assertThat(server.await("/api/streams/late/timeline", HttpApiIT::isRead).get("outages"))
                .singleElement()
                .asString()
                .startsWith("{\"device\":1,\"since\":7,\"until\":8,");
        assertThat(server.get("/api/queries/late").get("label").asInt()).isEqualTo(2);
    }

    @Test
    void thePictureHasTheRosterThatTheLatestQueryRead() throws Exception {
        server.write("few.csv", "car\na\n");
        server.write("some.csv", "ts,car\n0,a\n10,a\n");
        server.run("""
        CREATE TABLE few (car STRING) WITH (path = 'few.csv');
        CREATE STREAM some (ts BIGINT, car STRING) ORDER BY ts SLACK 0 WITH (path = 'some.csv', follow = true);
        CREATE HIERARCHY ON some (car) FROM few;
        SELECT * FROM some;""");
        server.await(
                "/api/streams/some/timeline",
                timeline -> timeline.get("devices").size() == 1
                        && timeline.at("/span/end").asInt() == 10);
        server.write("few.csv", "car\na\nsilent\n");
        server.run("SELECT car FROM some");

        server.append("some.csv", "20,a\n30,a\n");
        assertThat(server.await(
                                "/api/streams/some/timeline",
                                timeline -> timeline.at("/span/end").asInt() == 30)
                        .get("devices"))
                .hasSize(2);
    }

    private static boolean isRead(JsonNode news) {
        return !news.at("/state/reading").asBoolean(true);
    }
}
