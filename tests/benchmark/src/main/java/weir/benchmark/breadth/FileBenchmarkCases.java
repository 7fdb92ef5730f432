package weir.benchmark.breadth;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import weir.benchmark.breadth.FeatureBenchmarkCase.LineRoute;

/** The routes through files and the standard streams. */
final class FileBenchmarkCases {
    private FileBenchmarkCases() {}

    static LineRoute withOptions(String... options) {
        return run -> {
            ProcessBuilder weir = run.weir("run", "-e", run.script());
            weir.command().addAll(List.of(options));
            return run.finish(run.start(weir));
        };
    }

    static LineRoute reading(String file, String slack, String options) {
        return run -> {
            String source = slack + " WITH (path = '" + run.files.file(file) + "'" + options + ")";
            return run.finish(run.start(run.weir("run", "-e", run.files.declarations(source) + run.statements)));
        };
    }

    /** @param clauses what stands between the stream's last column and its options */
    static LineRoute ordered(String clauses) {
        return run -> run.finish(run.start(run.weir(
                "run", "-e", run.script().replace(") ORDER BY ts " + FeatureBenchmarkCaseRun.SLACK, clauses))));
    }

    static long flow(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        Path script = Files.writeString(run.folder.resolve("line.flow"), run.script() + ";");
        return run.finish(run.start(run.weir("run", script.toString())));
    }

    static long standardInput(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        return run.finish(run.start(run.weir("run", "-e", run.script("path = '-'"))
                .redirectInput(run.files.file(BenchmarkReadingFiles.CSV).toFile())));
    }

    static long follow(FeatureBenchmarkCaseRun run) throws IOException {
        String script = run.script("path = '" + run.files.file(BenchmarkReadingFiles.LIVE_CSV) + "', follow = true");
        return run.awaitRows(run.start(run.weir("run", "-e", script)));
    }

    /** It has no header. */
    static long printJsonLines(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        return withOptions("--format", "jsonl").run(run) + 1;
    }

    static long writeCsv(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        run.finish(run.start(run.weir("run", "-e", run.scriptInto("path = 'out.csv'"))));
        try (InputStream written = Files.newInputStream(run.folder.resolve("out.csv"))) {
            return FeatureBenchmarkCaseRun.countLines(written, Long.MAX_VALUE) - 1;
        }
    }
}
