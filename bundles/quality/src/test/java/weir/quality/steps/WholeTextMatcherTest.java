package weir.quality.steps;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WholeTextMatcherTest {
    @Test
    void theFlagUMakesClassesThoseOfAnyScript() {
        assertThat(new WholeTextMatcher("(?U)\\w+").matches("ä")).isTrue();
        assertThat(new WholeTextMatcher("\\w+").matches("ä")).isFalse();
    }
}
