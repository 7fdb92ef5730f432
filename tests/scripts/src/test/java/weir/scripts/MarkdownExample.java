package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;

/**
 * A script in a Markdown file, with what it must give. The fenced blocks of such a file are, by their first line:
 *
 * <ul>
 *   <li>{@code LANGUAGE file=NAME}: a file for the scripts that follow;
 *   <li>{@code sql setup}: statements that go before those scripts, until the next such block; {@code sql more} adds to them;
 *   <li>{@code sql} or {@code flow}: a script, if one of the next two follows it;
 *   <li>{@code csv}: its rows, in order;
 *   <li>{@code text error}, {@code text warning} or {@code text plan}: lines that must each be part of what it says.
 * </ul>
 */
public record MarkdownExample(
        String title, Map<String, String> files, String name, String script, List<FencedBlock> expected) {
    private static final Pattern BLOCK = Pattern.compile("^```(.*?)\\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL);

    record FencedBlock(String kind, String text) {}

    /** Those of the manual, and then those beside the tests. */
    public static List<MarkdownExample> all() throws IOException {
        var examples = new ArrayList<MarkdownExample>();
        for (Path place : List.of(StockWorkbench.ROOT.resolve("docs"), Path.of("src/test/scripts"))) {
            try (Stream<Path> files = Files.list(place)) {
                for (Path file : files.filter(path -> path.toString().endsWith(".md"))
                        .sorted()
                        .toList()) {
                    examples.addAll(allIn(file));
                }
            }
        }
        return examples;
    }

    private static List<MarkdownExample> allIn(Path markdown) throws IOException {
        String text = Files.readString(markdown);
        var examples = new ArrayList<MarkdownExample>();
        var files = new HashMap<String, String>();
        String setup = "";
        List<FencedBlock> expected = null;
        for (MatchResult found : BLOCK.matcher(text).results().toList()) {
            var block = new FencedBlock(found.group(1).strip(), found.group(2));
            if (block.kind.contains("file=")) {
                files.put(block.kind.substring(block.kind.indexOf('=') + 1), block.text);
            } else if (block.kind.equals("sql setup") || block.kind.equals("sql more")) {
                setup = (block.kind.endsWith("more") ? setup : "") + block.text;
            } else if (block.kind.equals("sql") || block.kind.equals("flow")) {
                expected = new ArrayList<>();
                String title = markdown.getFileName() + ":"
                        + text.substring(0, found.start()).lines().count();
                examples.add(new MarkdownExample(
                        title,
                        Map.copyOf(files),
                        block.kind.equals("sql") ? "test.cql" : "test.flow",
                        setup + block.text,
                        expected));
                continue;
            } else if (expected != null && block.kind.matches("csv|text (error|warning|plan)")) {
                expected.add(block);
                continue;
            }
            expected = null;
        }
        return examples.stream().filter(example -> !example.expected.isEmpty()).toList();
    }

    void check(Kit kit, Path folder) {
        files.forEach((file, text) -> StockWorkbench.write(folder.resolve(file), text));
        var whole = new Script(name, script, folder);
        for (FencedBlock block : expected) {
            List<String> lines = block.text.lines().toList();
            switch (block.kind) {
                case "csv" -> {
                    assertThat(kit.check(whole, Map.of()).csv().replace("\r\n", "\n"))
                            .as(title)
                            .isEqualTo(block.text);
                    assertThat(StockWorkbench.STOCK
                                    .runDivided(whole, Map.of(), 3, 0)
                                    .csv()
                                    .lines())
                            .as(title + ", divided")
                            .containsExactlyInAnyOrderElementsOf(lines);
                    assertThat(StockWorkbench.STOCK
                                    .run(whole, Map.of("optimiser", "off"))
                                    .csv()
                                    .replace("\r\n", "\n"))
                            .as(title + ", unoptimised")
                            .isEqualTo(block.text);
                }
                case "text error" ->
                    assertThatThrownBy(() -> StockWorkbench.STOCK.run(whole, Map.of()), title)
                            .isInstanceOfAny(ScriptException.class, RunException.class)
                            .hasMessageContainingAll(lines.toArray(String[]::new));
                case "text warning" -> {
                    Outcome outcome = StockWorkbench.STOCK.run(whole, Map.of());
                    assertThat(String.join("\n", outcome.warnings()) + String.join("\n", outcome.summary()))
                            .as(title)
                            .contains(lines);
                }
                default ->
                    assertThat(StockWorkbench.STOCK.explain(whole, Map.of()))
                            .as(title)
                            .contains(lines);
            }
        }
    }
}
