package weir.shell;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.problem.RunException;

/** Runs a job, and prints each query that has no sink as a table. */
record Printout(PrintStream out, PrintStream err, boolean color) {
    /**
     * Waits for the job to end.
     *
     * @throws RunException if a query failed
     * @throws InterruptedException having stopped the job
     */
    void run(Job job) throws InterruptedException {
        List<Query> printing =
                job.queries().stream().filter(query -> query.sink().isEmpty()).toList();
        try (job) {
            runInTurn(job, printing);
        } catch (IOException failure) {
            throw new RunException("cannot keep a table in a temporary file: " + failure.getMessage(), failure);
        }
        LossSummary.of(job.intakes()).forEach(err::println);
        String failures = job.queries().stream()
                .flatMap(query -> Stream.ofNullable(query.status().failure()))
                .map(RunException::getMessage)
                .distinct()
                .collect(Collectors.joining("\n"));
        if (!failures.isEmpty()) {
            throw new RunException(failures);
        }
    }

    /** The queries run together, so all tables but the first wait in files, lest their rows mingle. */
    private void runInTurn(Job job, List<Query> printing) throws IOException, InterruptedException {
        var waiting = new LinkedHashMap<Query, FileChannel>();
        try {
            for (Query query : printing) {
                if (query.equals(printing.get(0))) {
                    print(query, out);
                } else {
                    FileChannel file = temporaryFile();
                    waiting.put(query, file);
                    print(query, Channels.newOutputStream(file));
                }
            }
            if (!waiting.isEmpty()) {
                out.println(printing.get(0).name() + ":");
            }
            job.start();
            job.await();
            for (var table : waiting.entrySet()) {
                out.println("\n" + table.getKey().name() + ":");
                Channels.newInputStream(table.getValue().position(0)).transferTo(out);
            }
        } finally {
            job.close();
            for (FileChannel file : waiting.values()) {
                file.close();
            }
        }
    }

    private static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(
                Files.createTempFile("weir-table-", ".txt"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    private void print(Query query, OutputStream to) {
        query.print("table", color ? Map.of("color", "true") : Map.of(), to);
    }
}
