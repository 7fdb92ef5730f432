package weir.scripts.random;

import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import weir.scripts.StockWorkbench;

/** Random shedders for the streams of a {@link GeneratedFleet}, and for the query on them. */
final class RandomShedding {
    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> .
            <urn:x#small> a dq:Range ; dq:column "v" ; dq:max 3 .
            """;

    private RandomShedding() {}

    /** Gives what puts the declarations around a select. */
    static UnaryOperator<String> random(SeededChoices choices, Path folder) {
        var before = new StringBuilder();
        boolean rated = choices.oneIn(6);
        if (rated) {
            StockWorkbench.write(folder.resolve("rated.ttl"), ONTOLOGY);
        }
        int where = choices.from(0, 3);
        for (String stream : List.of("a", "b")) {
            before.append(rated ? "CREATE QUALITY ON %s WITH (ontology = 'rated.ttl');\n".formatted(stream) : "");
            before.append(where > 0 && (stream.equals("a") || choices.oneIn(2)) ? on(stream, choices, rated) : "");
        }
        String after = where < 2 ? on("shedding_query", choices, rated) : "";
        return select -> before + "CREATE QUERY shedding_query AS " + select + ";\n" + after;
    }

    private static String on(String name, SeededChoices choices, boolean rated) {
        String shedder = choices.of(
                "'random'",
                "'random'",
                "'semantic', utility = '%s'"
                        .formatted(rated ? "QUALITY(''small'')" : choices.of("v", "g = ''p''", "v > 1 OR k = ''x''")),
                "'window', rotation = " + choices.of(2, 32),
                "'window', window = '10 ms', rotation = 5");
        return "CREATE SHEDDING ON %s WITH (shedder = %s, drop = %s, seed = %d);\n"
                .formatted(name, shedder, choices.of("0.02", "0.1", "0.1", "0.5"), choices.from(0, 1000));
    }
}
