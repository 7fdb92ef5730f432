package weir.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.api.engine.Engine;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;

class CatalogListingsTest {
    private static final List<Engine.Installed> PLUGINS = List.of(
            new Engine.Installed(
                    "window",
                    Description.of(
                            "shift",
                            "A shift of work.",
                            Parameter.required("length", Parameter.Kind.DURATION, "how long")),
                    "acme",
                    5,
                    false),
            new Engine.Installed("function", Description.of("abs", "The size."), "weir.functions", 0, true));

    @Test
    void pluginsAreListedWithTheirBundlesAndRanks() {
        assertThat(CatalogListings.plugins(PLUGINS, List.of())).isEqualTo("""
                kind      name   bundle                      help
                window    shift  acme (ranking 5)            A shift of work.
                function  abs    weir.functions (outranked)  The size.
                """);
    }

    @Test
    void aPluginAskedForByNameShowsItsParameters() {
        assertThat(CatalogListings.plugins(PLUGINS, List.of("window", "SHIFT")))
                .contains("length     duration  (required)  how long")
                .doesNotContain("abs");
    }

    @Test
    void aWordThatFitsNothingGetsASuggestion() {
        assertThatThrownBy(() -> CatalogListings.plugins(PLUGINS, List.of("windows")))
                .hasMessageContaining("did you mean 'window'?");
    }
}
