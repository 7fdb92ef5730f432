package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.kit.Outcome;
import weir.scripts.random.CsvMessageTransport;
import weir.scripts.random.SeededTrials;

/** What readers make of damaged and doubtful bytes, in files and in messages. */
class DamagedInputReadingTest {
    private static final String LONG = "x".repeat(40_000);

    @TempDir
    Path folder;

    private Outcome live(String columns, String options, String... messages) {
        String script =
                "SET max_record_size = '100 B'; CREATE STREAM s (%s) WITH (transport = 'recital' %s); SELECT n FROM s;";
        return StockWorkbench.STOCK
                .with(new CsvMessageTransport(List.of(messages)))
                .run(StockWorkbench.script(script.formatted(columns, options), folder), Map.of());
    }

    private Outcome table(String columns, String file) {
        return StockWorkbench.run(
                "CREATE TABLE t (%s) WITH (path = '%s'); SELECT * FROM t;".formatted(columns, file), folder);
    }

    @Test
    void anAmbiguousCellOfAMessageCostsItsRow() {
        Outcome outcome = live(
                "n BIGINT, v DOUBLE, day DATE",
                "",
                "n,v,day\n1,5,2024-05-01\n0,\"1,234\",2024-05-01\n0,6,24/03/01\n0,6,01/02/2024\n2,7,2024-05-01\n");

        assertThat(outcome.csv()).isEqualTo("n\n1\n2\n");
        assertThat(outcome.summary()).contains("s: 5 rows read, 3 dropped");
    }

    @Test
    void aLiveRecordThatIsTooLongCostsItsRow() {
        for (String text : List.of(LONG, LONG.substring(0, 200))) {
            String record = "{\"n\": 0, \"t\": \"]}\\\"" + text + "\"}";
            for (Outcome outcome : List.of(
                    live("n BIGINT, t STRING", "", "n,t\n1,a\n0," + text + "\r\n2,b\n"),
                    live("n BIGINT, t STRING", "", "n,t\n1,a\n0,\"" + text + "\n2,b\n"),
                    live("n BIGINT, t STRING", ", header = false", "0," + text + "\n1,a\n2,b\n"),
                    live("n BIGINT", ", format = 'jsonl'", record + "\n{\"n\": 1}\n{\"n\": 2}"),
                    live("n BIGINT", ", format = 'json'", "[{\"n\": 1}, " + record + ", {\"n\": 2}]"))) {
                assertThat(outcome.csv()).isEqualTo("n\n1\n2\n");
                assertThat(outcome.summary())
                        .contains("s: 3 rows read, 1 dropped")
                        .anyMatch(line -> line.contains("max_record_size"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            m,v;1,1;2,2;3,3 | 3 | 3
            1,1;2,2;3,3     | 3 | 3
            1,1;n,v;2,2;3,3 | 3 | 1
            n,v;1,1;m,v;2,2 | 2 | 1
            """)
    void eachRowOfAMessageUnderAWrongHeaderIsCounted(String lines, int read, int dropped) {
        assertThat(live("n BIGINT, v BIGINT", "", lines.replace(';', '\n')).summary())
                .contains("s: " + read + " rows read, " + dropped + " dropped");
    }

    @Test
    void theRecordsBeforeBrokenJsonAreKept() {
        assertThat(live("n BIGINT", ", format = 'json'", "[{\"n\": 1}, {\"n\": 2} }")
                        .csv())
                .isEqualTo("n\n1\n2\n");
    }

    @Test
    void aPathThatALiveStreamLacksIsReportedOnce() {
        Outcome outcome = live(
                "n BIGINT, temprature DOUBLE", ", format = 'jsonl'", "{\"n\": 1, \"temperature\": 2}", "{\"n\": 2}");

        assertThat(outcome.warnings())
                .singleElement()
                .asString()
                .contains("'temprature' (did you mean 'temperature'?)");
    }

    @Test
    void aGzipArchiveThatIsCutOrDamagedAnywhereButBetweenItsMembersIsAnError() throws IOException {
        var bytes = new ByteArrayOutputStream();
        int first = 0;
        for (String member : List.of("n\n1\n", "2\n")) {
            first = bytes.size();
            try (var out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(StandardCharsets.UTF_8));
            }
        }
        byte[] whole = bytes.toByteArray();
        Files.write(folder.resolve("t.csv.gz"), whole);
        assertThat(table("n BIGINT", "t.csv.gz").csv()).isEqualTo("n\n1\n2\n");

        var damaged = new ArrayList<byte[]>();
        for (int length = 0; length < whole.length + 3; length++) {
            if (length != first && length != whole.length) {
                damaged.add(Arrays.copyOf(whole, length));
            }
        }
        damaged.add(whole.clone());
        damaged.get(damaged.size() - 1)[first + 1]++;
        for (byte[] archive : damaged) {
            Files.write(folder.resolve("t.csv.gz"), archive);
            assertThatThrownBy(() -> table("n BIGINT", "t.csv.gz"), "%d bytes", archive.length)
                    .hasMessageContaining("t.csv.gz: the gzip archive is damaged or cut short");
        }
    }

    @ParameterizedTest
    @CsvSource({"UTF-8", "windows-1252", "UTF-16"})
    void anEncodingIsFoundHoweverLateItShows(String charset) throws IOException {
        String text = "t\n" + "plain\n".repeat(100_000) + "Straße\n5 €\n";
        Files.write(folder.resolve("t.csv"), text.getBytes(Charset.forName(charset)));

        assertThat(table("t STRING", "t.csv").csv()).endsWith("plain\nStraße\n5 €\n");
    }

    @ParameterizedTest
    @CsvSource({"é", "°C", "µg/m³", "Åäö ÅÄÖ", "àèìòù", "the reading at the café is in the range"})
    void aShortTextIsNotTakenForAnotherAlphabet(String word) throws IOException {
        for (String charset : new String[] {"UTF-8", "windows-1252"}) {
            Files.write(folder.resolve("t.csv"), ("t\n" + word + "\n").getBytes(Charset.forName(charset)));

            assertThat(table("t STRING", "t.csv").csv()).as(charset).endsWith("\n" + word + "\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"STRING", "BIGINT"})
    void aLaterHeaderGovernsAlsoWhereAFileIsReadInChunks(String type) {
        StockWorkbench.write(
                folder.resolve("t.csv"),
                ("a,b\n" + "1,2\n".repeat(200_000) + "B,A\n" + "2,1\n".repeat(200_000)).repeat(2));

        assertThat(StockWorkbench.run(
                                "CREATE TABLE t (a %s, b STRING) WITH (path = 't.csv'); SELECT a, b, COUNT(*) AS n FROM t GROUP BY a, b;"
                                        .formatted(type),
                                folder)
                        .csv())
                .isEqualTo("a,b,n\n1,2,800000\n");
    }

    @Test
    void rowsWithNoValueAreCounted() {
        StockWorkbench.write(folder.resolve("t.csv"), "a,b\n1,2\n,\n\n\"\",\"\"\n");

        assertThat(table("a BIGINT, b STRING", "t.csv").warnings())
                .containsExactly("t.csv: 2 rows with no value were passed over, the first at line 3");
    }

    @Test
    void theCsvThatIsWrittenReadsBackAsTheSameTexts() {
        List<String> parts = List.of(
                " ", "\t", "\r", "\n", "\"", "'", "=", "-", "5", ",", ";", "#", "NA", "null", "a", "b", "é", "\uFEFF");
        SeededTrials.run(60, (seed, report) -> {
            var random = new Random(seed);
            List<String> names = List.of("a", "b").subList(0, 1 + (int) (seed % 2));
            String columns = names.stream().map(name -> name + " STRING").collect(Collectors.joining(", "));
            StockWorkbench.write(
                    folder.resolve("t.jsonl"),
                    Stream.generate(() -> names.stream()
                                    .map(name -> "\"" + name + "\": "
                                            + (random.nextInt(5) == 0
                                                    ? "null"
                                                    : IntStream.range(0, random.nextInt(4))
                                                            .mapToObj(index -> parts.get(random.nextInt(parts.size())))
                                                            .flatMapToInt(String::chars)
                                                            .mapToObj("\\u%04x"::formatted)
                                                            .collect(Collectors.joining("", "\"", "\""))))
                                    .collect(Collectors.joining(", ", "{", "}\n")))
                            .limit(200)
                            .collect(Collectors.joining()));
            Outcome written = table(columns, "t.jsonl");
            StockWorkbench.write(folder.resolve("t.csv"), written.csv());

            assertThat(table(columns, "t.csv").rows())
                    .containsExactlyElementsOf(written.rows().stream()
                            .filter(row -> row.stream().anyMatch(Objects::nonNull))
                            .toList());
        });
    }
}
