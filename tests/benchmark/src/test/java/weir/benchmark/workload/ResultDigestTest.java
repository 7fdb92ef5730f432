package weir.benchmark.workload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultDigestTest {
    private static ResultDigest of(long time, String key, long count, double mean) {
        var digest = new ResultDigest();
        digest.add(time, key, count, mean);
        digest.add(60, "b", 2, 20);
        return digest;
    }

    @Test
    void orderAndTheLastDigitsOfAMeanDoNotCount() {
        var reversed = new ResultDigest();
        reversed.add(60, "b", 2, 20);
        reversed.add(60, "a", 1, Math.nextUp(10.0));

        assertThat(reversed.matches(of(60, "a", 1, 10))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"61,a,1,10", "60,c,1,10", "60,a,2,10", "60,a,1,10.00001", "60,a,1,NaN"})
    void anyOtherDifferenceDoes(long time, String key, long count, double mean) {
        assertThat(of(time, key, count, mean).matches(of(60, "a", 1, 10))).isFalse();
    }
}
