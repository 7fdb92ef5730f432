package weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.RunException;
import weir.formats.chunk.FastDigitParser;
import weir.formats.chunk.ParallelReadOptions;
import weir.formats.csv.CsvLayoutDetector;
import weir.formats.json.JsonLayoutDetector;
import weir.formats.row.TextFormatDecoder;
import weir.formats.row.TextRowIterator;

/** The fast path through a large file must give what the row-by-row reader gives: values, lines, flaws, warnings and errors. */
class ChunkedReadingTest {
    private static final List<String> ODD_CELLS = List.of(
            "",
            " ",
            "NA",
            "null",
            "-",
            "+7",
            " 12 ",
            "1,5",
            "1.234",
            "1.234.567",
            "\"a\"",
            "\"a\nb\"",
            "\"",
            "1e3",
            ".5",
            "5.",
            "-0",
            "-999",
            "99999999999999999999",
            "0.1234567890123456789",
            "é",
            "\uFEFF",
            "\r",
            "#",
            "yes",
            "13.05.2024",
            "01/02/2024",
            "2024-02-30 08:00",
            "2024-10-27 02:30",
            "1714550400000",
            "a text of more than sixteen bytes");

    private static final List<String> JSON_SHAPES = List.of(
            "{'ts':%s,'name':%s,'unused':%s,'n':%s,'x':%s,'ok':%s}",
            "{'ts':%s,'name':%s,'unused':%s,'n':%s,'x':%s,'ok':%s},",
            "{ 'TS' : %s, 'name': %s, 'a:\\'': [{'n': %s}, 2], 'x': %5$s, 'n': %4$s, 'ok': %6$s }",
            "{'ts':%s,'name':%s,'unused':%s,'n':%s,'x':%s,'ok':%s,'more':null}",
            "{'ts':%s,'name':%s,'unused':%s,'n':%s,'x':%s,'OK':true,'ok':%s}",
            "{'ts':%s,'name':%s,'unused':%s,'n':%s,'x':%s,'absent':%s}",
            "{'ts':%s,'name':[%s],'unused':%s,'n':%s,'x':%s,'ok':%s}");

    private static final List<String> ODD_JSON_VALUES = List.of(
            "null",
            "true",
            "false",
            "nul",
            "nullx",
            "tru",
            "01",
            "-",
            "1.",
            "1e",
            "1E+2",
            "-0",
            "-0.0",
            "1.234",
            "1.0",
            "NaN",
            "+1",
            "[1]",
            "{}",
            "",
            "\"a\\nb\"",
            "\"a\\\"b\"",
            "\"a\tb\"",
            "\"\u0011\"",
            "1" + "0".repeat(1200),
            "7,\"n\":8",
            "1 ");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void chunksAreReadAsRowsAre(boolean json) throws IOException {
        var all = new AtomicLong();
        var slowly = new AtomicLong();
        for (int seed = 0; seed < Integer.getInteger("trials", 200); seed++) {
            var random = new Random(seed * 7919L);
            byte[] file = file(random, json);
            var input = new InMemoryInput(file, random.nextBoolean() ? Integer.MAX_VALUE : 50 + random.nextInt(3000));
            var options = new ParallelReadOptions(1 + random.nextInt(3), 60 + random.nextInt(2000));
            assertThat(read(seed, json, input, options, slowly))
                    .as("seed %d", seed)
                    .isEqualTo(read(seed, json, input, null, all));
        }
        assertThat(slowly.get()).as("rows that were read one by one").isLessThan(all.get() * 2 / 3);
    }

    @Test
    void digitsBecomeTheNearestDouble() {
        var random = new Random(1);
        int declined = 0;
        for (int trial = 0; trial < 300_000; trial++) {
            long digits = random.nextLong(1_000_000_000_000_000_000L) >> random.nextInt(12);
            int decimals = random.nextInt(FastDigitParser.MOST + 1);
            double quotient = FastDigitParser.quotient(digits, decimals);
            if (Double.isNaN(quotient)) {
                declined++;
            } else {
                assertThat(quotient).isEqualTo(Double.parseDouble(digits + "e-" + decimals));
            }
        }
        assertThat(declined).isLessThan(15_000);
    }

    private static byte[] file(Random random, boolean json) {
        String separator = random.nextInt(4) == 0 ? ";" : ",";
        String end = random.nextInt(4) == 0 ? "\r\n" : "\n";
        String header = String.join(separator, "ts", "name", "unused", "n", "x", "ok");
        int oddity = List.of(100, 2000, 20_000).get(random.nextInt(3));
        int names = random.nextBoolean() ? 20 : 5000;
        var text = new StringBuilder(json ? "" : header + end);
        String shape = JSON_SHAPES.get(random.nextInt(JSON_SHAPES.size()));
        for (int row = 0; row < 1200; row++) {
            String time =
                    Instant.ofEpochMilli(1_729_980_000_000L + row * 30_001L).toString();
            var cells = new ArrayList<>(List.of(
                    random.nextInt(oddity) == 0 ? time.replace("Z", "") : time,
                    "name-".repeat(1 + row % 5) + random.nextInt(names),
                    "u",
                    Long.toString(random.nextLong() >> (5 + random.nextInt(58))),
                    random.nextBoolean()
                            ? Double.toString(random.nextDouble() * 90 - 30)
                            : random.nextInt(999) + "." + random.nextInt(2000),
                    Boolean.toString(random.nextBoolean())));
            for (int cell = 0; cell < cells.size(); cell++) {
                boolean odd = random.nextInt(oddity) == 0;
                String value = odd ? ODD_CELLS.get(random.nextInt(ODD_CELLS.size())) : cells.get(cell);
                if (json && odd && random.nextBoolean()) {
                    value = ODD_JSON_VALUES.get(random.nextInt(ODD_JSON_VALUES.size()));
                } else if (json && (odd || cell < 3)) {
                    value = '"' + value + '"';
                }
                cells.set(cell, value);
            }
            String line = json ? shape.replace('\'', '"').formatted(cells.toArray()) : String.join(separator, cells);
            text.append(
                            switch (random.nextInt(oddity)) {
                                case 0 -> header;
                                case 1 -> "";
                                case 2 -> separator.repeat(5);
                                case 3 -> "#" + line;
                                case 4 -> line + separator;
                                case 5 -> "\uFEFF" + line;
                                case 6 -> line + "\r" + line;
                                default -> line;
                            })
                    .append(end);
        }
        text.setLength(text.length() - random.nextInt(3));
        return text.toString().getBytes(random.nextInt(6) == 0 ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
    }

    private static List<Object> read(
            int seed, boolean json, InMemoryInput input, ParallelReadOptions options, AtomicLong advances) {
        var random = new Random(seed * 104_729L);
        FakeEndpoint endpoint = FakeEndpoint.csv("ts TIMESTAMP", "name STRING", "n BIGINT", "x DOUBLE", "ok BOOLEAN");
        for (String option : List.of("nulls=-999, -, name-3", "ragged=true", "decimal=.", "quote=")) {
            if (random.nextInt(5) == 0) {
                endpoint.with(option.split("=", -1)[0], option.split("=", -1)[1]);
            }
        }
        endpoint.set("time_zone", random.nextBoolean() ? "UTC" : "Europe/Berlin");
        TextRowIterator.RowFinder finder = json
                ? new JsonLayoutDetector(endpoint, endpoint.columns(), true)
                : new CsvLayoutDetector(endpoint.options(), endpoint.columns());
        var outcome = new ArrayList<Object>();
        try {
            var decoder = new TextFormatDecoder(
                    endpoint,
                    endpoint.columns(),
                    (text, in, warnings) -> counting(finder.in(text, in, warnings), advances),
                    options);
            DecodedRecord.allOf(decoder, input, 1 + random.nextInt(300))
                    .forEach(row -> outcome.add(List.of(row.line(), row.values(), row.flaws(), row.raw())));
        } catch (RunException refusal) {
            outcome.add(refusal.getMessage());
        }
        outcome.add(endpoint.warned());
        return outcome;
    }

    private static TextRowIterator counting(TextRowIterator rows, AtomicLong advances) {
        return (TextRowIterator) Proxy.newProxyInstance(
                TextRowIterator.class.getClassLoader(),
                new Class<?>[] {TextRowIterator.class},
                (proxy, method, arguments) -> {
                    advances.addAndGet(method.getName().equals("advance") ? 1 : 0);
                    try {
                        return method.invoke(rows, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }
}
