package weir.functions.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.data.Batch;
import weir.api.data.StringColumn;

class RepeatedTextCoderTest {
    @ParameterizedTest
    @CsvSource({"50, 200, 200", "20000, 1, 199", "1000000, 0, 20"})
    void everyColumnKeepsItsTextsWhetherTheyRepeatOrNot(int distinct, int leastCoded, int mostCoded) {
        var random = new SplittableRandom(distinct);
        var coder = new RepeatedTextCoder(rows -> rows.column(0));
        var given = new ArrayList<String[]>();
        var taken = new ArrayList<StringColumn>();
        for (int batch = 0; batch < 200; batch++) {
            String[] texts = random.ints(1000, 0, distinct)
                    .mapToObj(number -> number == 7 ? null : "t" + number)
                    .toArray(String[]::new);
            given.add(texts);
            taken.add((StringColumn) coder.evaluate(Batch.at(0, List.of(StringColumn.plain(texts)), texts.length)));
        }
        for (int batch = 0; batch < given.size(); batch++) {
            assertThat(IntStream.range(0, 1000).mapToObj(taken.get(batch)::get).toList())
                    .isEqualTo(Arrays.asList(given.get(batch)));
        }
        assertThat(taken.stream().filter(column -> column.codes() != null).count())
                .isBetween((long) leastCoded, (long) mostCoded);
    }
}
