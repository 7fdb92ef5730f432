package weir.scripts.random;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import weir.scripts.StockWorkbench;

/** The rows that two streams accepted, in order of time, and a table. All have the columns k, g and v. */
record ReferenceInterpreterInput(
        List<ReferenceInterpreterRow> a, List<ReferenceInterpreterRow> b, List<ReferenceInterpreterRow> t) {
    static final List<String> KEYS = List.of("x", "y", "z");

    static String groupOf(Object key) {
        return key == null ? null : key.equals("z") ? "q" : "p";
    }

    /** Writes random files with disorder, ties and NULLs, and gives their declarations. */
    static ReferenceInterpreterInput write(SeededChoices choices, Path folder, StringBuilder declarations) {
        var table = new ArrayList<ReferenceInterpreterRow>();
        for (int row = choices.from(0, 4); row > 0; row--) {
            table.add(tuple(choices, 0));
        }
        StockWorkbench.write(folder.resolve("t.csv"), csv(table));
        declarations.append("CREATE TABLE t (k STRING, g STRING, v BIGINT) WITH (path = 't.csv');\n");
        return new ReferenceInterpreterInput(
                stream("a", choices, folder, declarations), stream("b", choices, folder, declarations), table);
    }

    private static List<ReferenceInterpreterRow> stream(
            String name, SeededChoices choices, Path folder, StringBuilder declarations) {
        Integer slack = choices.of(null, 0, 3, 10);
        var sent = new ArrayList<ReferenceInterpreterRow>();
        long clock = choices.from(-5, 10);
        for (int row = choices.of(0, 1, 8, 16, 16, 24); row > 0; row--) {
            clock += choices.of(0, 0, 1, 1, 2, 3, 5, 14);
            sent.add(tuple(choices, clock - choices.of(0, 0, 0, 0, 2, 4, 12)));
        }
        StockWorkbench.write(folder.resolve(name + ".csv"), csv(sent));
        declarations.append(
                "CREATE STREAM %s (ts TIMESTAMP FORMAT 'epoch_ms', k STRING, g STRING, v BIGINT) ORDER BY ts %s WITH (path = '%s.csv');\n"
                        .formatted(name, slack == null ? "" : "SLACK " + slack + " ms", name));
        var accepted = new ArrayList<ReferenceInterpreterRow>();
        for (ReferenceInterpreterRow row : sent) {
            if (slack == null || accepted.stream().allMatch(earlier -> row.time() >= earlier.time() - slack)) {
                accepted.add(row);
            }
        }
        return ReferenceInterpreterRow.byTime(accepted.stream());
    }

    private static ReferenceInterpreterRow tuple(SeededChoices choices, long time) {
        String key = choices.oneIn(8) ? null : KEYS.get(choices.from(0, 2));
        return ReferenceInterpreterRow.of(
                time, key, groupOf(key), choices.oneIn(6) ? null : (Object) (long) choices.from(0, 5));
    }

    private static String csv(List<ReferenceInterpreterRow> rows) {
        return rows.stream()
                .map(row -> Stream.of(row.time(), row.get("k"), row.get("g"), row.get("v"))
                        .map(value -> Objects.toString(value, ""))
                        .collect(joining(",", "", "\n")))
                .collect(joining("", "ts,k,g,v\n", ""));
    }
}
