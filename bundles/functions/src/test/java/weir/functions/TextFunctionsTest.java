package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.functions.FunctionCallHarness.call;
import static weir.functions.FunctionCallHarness.objection;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.api.data.Type;
import weir.api.problem.RunException;

class TextFunctionsTest {
    private final FunctionCallHarness calls = new FunctionCallHarness("UTC");
    private final Random random = new Random(1);

    private List<String> characters(String... alphabet) {
        return random.ints(random.nextInt(7), 0, alphabet.length)
                .mapToObj(index -> alphabet[index])
                .toList();
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Map<String, String> meanings = Map.of("%", ".*", "_", ".", "\\%", "%");
        for (int round = 0; round < 4_000; round++) {
            String text = String.join("", characters("a", "A", "%", "😀", "\n"));
            List<String> pattern = characters("a", "%", "%", "_", "\\%", "😀");
            String regex = pattern.stream()
                    .map(symbol -> meanings.getOrDefault(symbol, symbol))
                    .collect(Collectors.joining());
            assertThat(calls.value("like", text, String.join("", pattern))).isEqualTo(text.matches("(?s)" + regex));
            assertThat(calls.value("ilike", text, String.join("", pattern).replace('\\', '!'), "!"))
                    .isEqualTo(text.matches("(?si)" + regex));
        }
    }

    @Test
    void patternsThatWouldBacktrackForAgesAreAnswered() {
        assertThat(calls.value("like", "a".repeat(5_000), "%a".repeat(50) + "b"))
                .isEqualTo(false);
        assertThat(calls.value("regexp_like", "a".repeat(5_000), "(a*)*(a|aa)+b"))
                .isEqualTo(false);
        assertThat(calls.value("regexp_like", "", "(a?|b?)".repeat(60) + "c")).isEqualTo(false);
        assertThat(calls.value("regexp_like", "ab".repeat(50_000), "^(a|b)*$")).isEqualTo(true);
        assertThat(calls.value("regexp_like", "a", "(".repeat(499) + "a" + ")".repeat(499)))
                .isEqualTo(true);
    }

    @Test
    void piecesAgreeWithAListOfCharacters() {
        for (int round = 0; round < 2_000; round++) {
            List<String> characters = characters("a", "/", "😀");
            String text = String.join("", characters);
            int size = characters.size();
            int from = random.nextInt(17) - 8;
            int count = random.nextInt(9);
            Function<IntPredicate, String> keeping = kept -> IntStream.rangeClosed(1, size)
                    .filter(kept)
                    .mapToObj(at -> characters.get(at - 1))
                    .collect(Collectors.joining());
            assertThat(calls.value("length", text)).isEqualTo((long) size);
            assertThat(calls.value("position", "/", text)).isEqualTo(characters.indexOf("/") + 1L);
            assertThat(calls.value("substring", text, from)).isEqualTo(keeping.apply(at -> at >= from));
            assertThat(calls.value("substring", text, from, count))
                    .isEqualTo(keeping.apply(at -> at >= from && at < from + count));
            assertThat(calls.value("left", text, from))
                    .isEqualTo(keeping.apply(at -> at <= (from < 0 ? size + from : from)));
            assertThat(calls.value("right", text, from))
                    .isEqualTo(keeping.apply(at -> at > (from < 0 ? -from : size - from)));
            assertThat(calls.value("trim", text, "😀/")).isEqualTo(text.replaceAll("^[😀/]+|[😀/]+$", ""));
            for (String delimiter : List.of("/", "//")) {
                String[] fields = text.split(delimiter, -1);
                assertThat(calls.value("split_part", text, delimiter, count + 1))
                        .isEqualTo(count < fields.length ? fields[count] : "");
                assertThat(calls.value("split_part", text, delimiter, -count - 1))
                        .isEqualTo(count < fields.length ? fields[fields.length - 1 - count] : "");
            }
        }
    }

    @Test
    void edgesAreAsInPostgres() {
        assertThat(calls.value("lpad", "hi", 5, "x😀")).isEqualTo("x😀xhi");
        assertThat(calls.value("rpad", "hi", 4)).isEqualTo("hi  ");
        assertThat(calls.value("lpad", "hello", 2)).isEqualTo("he");
        assertThat(calls.value("rpad", "hi", 5, "")).isEqualTo("hi");
        assertThat(calls.value("ltrim", " \ta ")).isEqualTo("\ta ");
        assertThat(calls.value("rtrim", " a ")).isEqualTo(" a");
        assertThat(calls.value("replace", "aaa", "aa", "b")).isEqualTo("ba");
        assertThat(calls.value("replace", "abc", "", "x")).isEqualTo("abc");
        assertThat(calls.value("split_part", "abc", "", -1)).isEqualTo("abc");
        assertThat(calls.value("split_part", "abc", "", 2)).isEqualTo("");
        assertThat(calls.value("substring", "abc", 2, Long.MAX_VALUE)).isEqualTo("bc");

        assertThat(calls.value("||", "a", Type.STRING)).isNull();
        assertThat(calls.value("||", "bus ", 7)).isEqualTo("bus 7");
        assertThat(calls.value("lower", "ÄI")).isEqualTo("äi");
        assertThat(calls.value("starts_with", "abc", "ab")).isEqualTo(true);
        assertThat(calls.value("ends_with", "abc", "ab")).isEqualTo(false);
        calls.fails(call("substring", "abc", 1, -1), "negative");
        calls.fails(call("split_part", "abc", "b", 0), "from 1");
    }

    @Test
    void aTextIsDecimalIfItCastsToAFiniteNumber() {
        for (int round = 0; round < 2_000; round++) {
            String text = String.join("", characters("1", "999", ".", "e", "-", " ", "NaN"));
            boolean casts;
            try {
                casts = Double.isFinite((Double) calls.value(FunctionCallHarness.cast(text, Type.DOUBLE)));
            } catch (RunException noNumber) {
                casts = false;
            }
            assertThat(calls.value("is_decimal", text)).as(text).isEqualTo(casts);
        }
    }

    @Test
    void regularExpressionsFindExtractAndReplace() {
        assertThat(calls.value("regexp_like", "Bus 7", "^bus", "i")).isEqualTo(true);
        assertThat(calls.value("regexp_extract", "line 12b", "(\\d+)(x)?")).isEqualTo("12");
        assertThat(calls.value("regexp_extract", "line 12b", "(\\d+)(x)?", 2)).isNull();
        assertThat(calls.value("regexp_extract", "line", "\\d")).isNull();
        assertThat(calls.value("regexp_replace", "a1b2", "([a-z])(\\d)", "\\2\\1$1\\\\"))
                .isEqualTo("1a$1\\b2");
        assertThat(calls.value("regexp_replace", "a1b2", "\\d", "<\\&>", "g")).isEqualTo("a<1>b<2>");
        assertThat(calls.value("regexp_replace", "a😀", "x*", "-", "g")).isEqualTo("-a-😀-");
        calls.fails(call("regexp_replace", "a", "a", "\\1"), "no group 1");
    }

    @Test
    void aBadPatternIsRefusedBeforeAnyRow() {
        assertThat(objection(call("like", "a", "a\\")).orElseThrow()).contains("ends in its escape");
        assertThat(objection(call("like", "a", "a", "ab")).orElseThrow()).contains("one character");
        assertThat(objection(call("regexp_like", "a", "(a")).orElseThrow()).contains("Unclosed group");
        assertThat(objection(call("regexp_like", "a", "a", "g")).orElseThrow()).contains("unknown flags");
        assertThat(objection(call("regexp_like", "a", FunctionCallHarness.column(0, Type.STRING)))
                        .orElseThrow())
                .contains("constant");
        assertThat(objection(call("regexp_extract", "a", "(a)", 2)).orElseThrow())
                .contains("from 0 to 1");
        assertThat(objection(call("regexp_like", "a", "\\w{8}(-\\w{4}){3}-\\w{12} (\\d{1,3}\\.){3}\\d{1,3}")))
                .isEmpty();
    }

    @Test
    void aHugeResultIsRefusedByTheSettingsName() {
        String large = "a".repeat(60_000);
        calls.fails(call("lpad", "a", Long.MAX_VALUE), "max_text_length");
        calls.fails(call("||", large, large), "max_text_length");
        calls.fails(call("join_texts", large, large, ""), "max_text_length");
        calls.fails(call("repeat", "ab", Long.MAX_VALUE), "max_text_length");
        calls.fails(call("replace", large, "a", large), "max_text_length");
        calls.fails(call("regexp_replace", large, "a", large, "g"), "max_text_length");
    }
}
