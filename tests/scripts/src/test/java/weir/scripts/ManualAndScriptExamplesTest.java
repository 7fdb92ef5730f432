package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import weir.kit.Kit;

/** Runs the examples of the manual and the scripts beside this test, each under the kit, divided as for a cluster, and without the optimiser too. */
class ManualAndScriptExamplesTest {
    /** No script runs these: the first three stand in a plan only until it runs, and the others have tests of their own. */
    private static final Set<String> UNSCRIPTED = Set.of(
            "quality_note",
            "terms",
            "stats",
            "watch",
            "view_scan",
            "exchange",
            "serial",
            "collate",
            "mark",
            "signs_of_life",
            "findings",
            "merged_label");

    @TestFactory
    Stream<DynamicTest> everyExampleGivesWhatItSays(@TempDir Path folder) throws IOException {
        List<MarkdownExample> examples = MarkdownExample.all();
        var kit = new Kit(StockWorkbench.STOCK);
        return Stream.concat(
                examples.stream()
                        .map(example -> dynamicTest(
                                example.title(),
                                () -> example.check(kit, Files.createTempDirectory(folder, "example")))),
                Stream.of(dynamicTest(
                        "the kit has shaken every stock operator",
                        () -> assertThat(kit.shakenKinds()).containsAll(stockOperators()))));
    }

    private static List<String> stockOperators() {
        List<String> names = StockWorkbench.STOCK.engine().plugins().stream()
                .filter(plugin -> plugin.extensionPoint().equals("operator"))
                .map(plugin -> plugin.description().name())
                .filter(name -> !UNSCRIPTED.contains(name))
                .toList();
        assertThat(names).contains("join", "label");
        return names;
    }
}
