package weir.support.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Each fast way gives what a plain one does. */
class KeyIndexAndSorterTest {
    private static final String[] PIECES = {
        "", "a", "b", "bus-", "0", "7", "\0", "þ", "ý", "ÿ", "€", "\uD83D\uDE8C", "vehicle-0000"
    };

    static LongStream seeds() {
        return LongStream.range(0, 60);
    }

    private static Column column(Type type, int rows, Random random) {
        String stem = random.nextBoolean() ? "" : "sensor/";
        int spread = 1 << random.nextInt(20);
        var values = new ArrayList<Object>();
        for (int row = 0; row < rows; row++) {
            values.add(
                    random.nextInt(50) == 0
                            ? null
                            : switch (type.kind()) {
                                case STRING ->
                                    random.ints(random.nextInt(6), 0, PIECES.length)
                                            .mapToObj(piece -> PIECES[piece])
                                            .collect(Collectors.joining("", stem, ""));
                                case DOUBLE -> random.nextInt(spread) / 2.0;
                                case BOOLEAN -> random.nextBoolean();
                                default ->
                                    random.nextInt(50) == 0
                                            ? (random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE)
                                            : (long) random.nextInt(spread) - spread / 2;
                            });
        }
        return Column.of(type, values);
    }

    private static List<Type> types(Random random) {
        return random.ints(1 + random.nextInt(3), 0, Type.values().length)
                .mapToObj(List.of(Type.values())::get)
                .toList();
    }

    private static int[] plainly(int rows, Comparator<Integer> order) {
        return IntStream.range(0, rows)
                .boxed()
                .sorted(order)
                .mapToInt(row -> row)
                .toArray();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsAreOrderedAsByAStableSort(long seed) {
        var random = new Random(seed * 7919);
        int rows = random.nextInt(1500);
        List<Column> columns =
                types(random).stream().map(type -> column(type, rows, random)).toList();
        Comparator<Integer> order = Comparator.comparingInt(row -> 0);
        for (Column column : columns) {
            order = order.thenComparing((left, right) -> column.compare(left, column, right));
        }
        assertThat(RowSorter.byColumns(columns, rows)).isEqualTo(plainly(rows, order));

        long[] times = ((LongColumn) column(Type.BIGINT, rows, random)).values();
        assertThat(RowSorter.byTime(times)).isEqualTo(plainly(rows, Comparator.comparingLong(row -> times[row])));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void keysAreNumberedAsByAMap(long seed) {
        var random = new Random(seed * 7919);
        List<Type> types = types(random);
        var index = new KeyIndex(types);
        var plain = new LinkedHashMap<List<Object>, Integer>();
        for (int round = 0; round < 4; round++) {
            int rows = random.nextInt(600);
            var keys = new Batch(
                    types.stream().map(type -> column(type, rows, random)).toList(), new long[rows]);
            index.expect(random.nextInt(3) == 0 ? 40_000 : 0);
            assertThat(index.find(keys.columns(), rows))
                    .isEqualTo(IntStream.range(0, rows)
                            .map(row -> plain.getOrDefault(keys.row(row), KeyIndex.ABSENT))
                            .toArray());
            int[] expected = IntStream.range(0, rows)
                    .map(row -> plain.computeIfAbsent(keys.row(row), key -> plain.size()))
                    .toArray();
            assertThat(index.add(keys.columns(), rows)).isEqualTo(expected);
            assertThat(index.find(keys.columns(), rows)).isEqualTo(expected);
        }
        var all = new Batch(index.keys(), new long[index.size()]);
        assertThat(IntStream.range(0, all.size()).mapToObj(all::row).toList()).isEqualTo(List.copyOf(plain.keySet()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aColumnFindsTheSameRowsWithItsIndexAsWithout(long seed) {
        var random = new Random(seed * 7919);
        Column column = column(seed % 2 == 0 ? Type.STRING : Type.BIGINT, 300, random);
        for (int search = 0; search < 20; search++) {
            Object wanted = Objects.requireNonNullElse(column.value(search), seed % 2 == 0 ? "absent" : 0L);
            assertThat(
                            column instanceof StringColumn texts
                                    ? texts.rowsOf((String) wanted)
                                    : ((LongColumn) column).rowsOf((Long) wanted))
                    .isEqualTo(IntStream.range(0, 300)
                            .filter(row -> wanted.equals(column.value(row)))
                            .toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void codedTextsGetTheNumbersOfPlainOnes(long seed) {
        var random = new Random(seed * 7919);
        String[] dictionary = ((StringColumn) column(Type.STRING, 200, random)).entries();
        var ofCoded = new KeyIndex(List.of(Type.STRING));
        var ofPlain = new KeyIndex(List.of(Type.STRING));
        for (int round = 0; round < 6; round++) {
            int[] codes = random.ints(random.nextInt(100), 0, dictionary.length).toArray();
            List<Column> coded = List.of(StringColumn.coded(dictionary, codes));
            List<Column> plain = List.of(StringColumn.plain(dictionary).take(codes));
            assertThat(ofCoded.find(coded, codes.length)).isEqualTo(ofPlain.find(plain, codes.length));
            assertThat(ofCoded.add(coded, codes.length)).isEqualTo(ofPlain.add(plain, codes.length));
        }
    }
}
