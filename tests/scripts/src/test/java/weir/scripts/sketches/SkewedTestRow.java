package weir.scripts.sketches;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import weir.scripts.StockWorkbench;

/** A row of the stream {@code s}, whose values are skewed so that some are frequent and many are rare. */
record SkewedTestRow(long ts, long k, long v) {
    static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k BIGINT, v BIGINT) ORDER BY ts SLACK 3 WITH (path = 's.csv');\n";

    /** Writes ten rows for each unit of time, a little out of order. Key 0 is rare, so that some slices lack it. */
    static List<SkewedTestRow> write(Path folder, long seed, int count) {
        var random = new SplittableRandom(seed);
        List<SkewedTestRow> rows = IntStream.range(0, count)
                .mapToObj(row -> new SkewedTestRow(
                        row / 10 + random.nextInt(3),
                        random.nextInt(30) == 0 ? 0 : 1 + random.nextInt(3),
                        1000 * seed + (long) StrictMath.pow(1000, random.nextDouble())))
                .toList();
        StockWorkbench.write(
                folder.resolve("s.csv"),
                rows.stream().map(row -> row.ts + "," + row.k + "," + row.v).collect(joining("\n", "ts,k,v\n", "\n")));
        return rows;
    }
}
