package weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.time.Timestamps;

/** Holds what the encoders write against what libraries write and read. */
class EncodersAgainstLibrariesTest {
    private static final int TRIALS = Integer.getInteger("trials", 20_000);

    private final Random random = new Random(1);

    private static List<String> cells(FakeEndpoint endpoint, List<?> values) {
        return endpoint.write(values.stream().map(List::of).toList())
                .lines()
                .skip(1)
                .toList();
    }

    @Test
    void aDoubleHasTheShortestDigitsThatReadBack() {
        DoubleStream anyBits = random.longs(TRIALS).mapToDouble(Double::longBitsToDouble);
        DoubleStream anySize = random.doubles(TRIALS, -5, 16).map(power -> Math.pow(10, power));
        DoubleStream fewDigits =
                random.ints(TRIALS, -99_999, 99_999).mapToDouble(n -> n / Math.pow(10, random.nextInt(10)));
        DoubleStream fewBits = random.longs(TRIALS, 0, 1L << 53)
                .mapToDouble(bits -> Math.scalb((double) (bits >> random.nextInt(53)), -random.nextInt(30)));
        DoubleStream powers = IntStream.range(-70, 70)
                .boxed()
                .flatMapToDouble(n -> DoubleStream.of(Math.pow(2, n), Double.parseDouble("1e" + n)));
        List<Double> numbers = Stream.of(anyBits, anySize, fewDigits, fewBits, powers)
                .flatMapToDouble(some -> some)
                .flatMap(number -> DoubleStream.of(Math.nextDown(number), number, Math.nextUp(number)))
                .filter(Double::isFinite)
                .boxed()
                .toList();

        List<String> written = cells(FakeEndpoint.csv("x DOUBLE"), numbers);

        for (int row = 0; row < numbers.size(); row++) {
            BigDecimal shortest = new BigDecimal(NumberOutput.toString(numbers.get(row), true)).stripTrailingZeros();
            int exponent = shortest.precision() - shortest.scale() - 1;
            assertThat(written.get(row))
                    .isEqualTo(
                            exponent >= -4 && exponent < 15
                                    ? shortest.toPlainString()
                                    : "%se%+03d"
                                            .formatted(
                                                    shortest.scaleByPowerOfTen(-exponent)
                                                            .toPlainString(),
                                                    exponent));
        }
    }

    @Test
    void aWholeNumberHasItsDigits() {
        List<Long> numbers = LongStream.concat(
                        LongStream.iterate(1, power -> power * 10)
                                .limit(19)
                                .flatMap(power ->
                                        LongStream.of(power, power - 1, -power, Long.MIN_VALUE, Long.MAX_VALUE)),
                        random.longs(TRIALS).map(number -> number >> random.nextInt(Long.SIZE)))
                .boxed()
                .toList();

        assertThat(cells(FakeEndpoint.csv("n BIGINT"), numbers))
                .isEqualTo(numbers.stream().map(String::valueOf).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Europe/Berlin", "Australia/Lord_Howe", "Africa/Monrovia", "Pacific/Apia"})
    void aTimeIsWrittenAlikeWhicheverCameBeforeIt(String zoneName) {
        ZoneId zone = ZoneId.of(zoneName);
        var times = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE, -1L, 0L));
        while (times.size() < TRIALS) {
            long somewhere = random.nextLong() >> random.nextInt(10, 26);
            var change = zone.getRules().nextTransition(Instant.ofEpochMilli(somewhere));
            long around = change == null ? somewhere : change.getInstant().toEpochMilli();
            random.longs(20, -40, 40)
                    .forEach(step -> times.add(around + step * (long) Math.pow(10, random.nextInt(8))));
        }

        assertThat(cells(FakeEndpoint.csv("ts TIMESTAMP").set("time_zone", zoneName), times))
                .isEqualTo(times.stream()
                        .map(time -> Timestamps.format(time, zone))
                        .toList());
    }

    private List<List<Object>> awkwardRows() {
        List<String> pieces =
                List.of("a", "b7", ",", ";", ".", "\"", "\\", "\n", "\r", " ", "#", "\u0001", "é", "§", "😀");
        return Stream.generate(() -> List.<Object>of(
                        String.join(
                                "",
                                random.ints(random.nextInt(5), 0, pieces.size())
                                        .mapToObj(pieces::get)
                                        .toList()),
                        random.nextInt(1000) + 0.5))
                .limit(TRIALS / 2)
                .toList();
    }

    private static List<List<String>> asTexts(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(String::valueOf).toList())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(chars = {',', ';', '.', '§'})
    void anotherCsvReaderGetsTheSameCells(char separator) throws IOException {
        List<List<Object>> rows = awkwardRows();

        String written = FakeEndpoint.csv("text STRING", "x DOUBLE")
                .with("delimiter", String.valueOf(separator))
                .with("escape_formulas", "false")
                .write(rows);

        try (CsvReader<CsvRecord> reader =
                CsvReader.builder().fieldSeparator(separator).ofCsvRecord(written)) {
            assertThat(reader.stream().skip(1).map(CsvRecord::getFields).toList())
                    .isEqualTo(asTexts(rows));
        }
    }

    @Test
    void anotherJsonReaderGetsTheSameValues() throws IOException {
        List<List<Object>> rows = awkwardRows();

        String written = FakeEndpoint.jsonl("text STRING", "x DOUBLE").write(rows);

        var read = new ArrayList<List<String>>();
        try (JsonParser parser = new JsonFactory().createParser(written)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    read.add(new ArrayList<>());
                } else if (token.isScalarValue()) {
                    read.get(read.size() - 1).add(parser.getText());
                }
            }
        }
        assertThat(read).isEqualTo(asTexts(rows));
    }
}
