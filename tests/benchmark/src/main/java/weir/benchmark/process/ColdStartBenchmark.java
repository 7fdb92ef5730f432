package weir.benchmark.process;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.report.MarkdownTable;

/** From the start of a process to the first row of Q1. Weir reads its one event from a file, and Esper is handed it. */
@Command(name = "tests/benchmark/run start", showDefaultValues = true, sortOptions = false)
public final class ColdStartBenchmark implements Callable<Integer> {
    private static final String ROW = "vehicle-1,42.5";
    private static final Pattern ESPERS_JARS =
            Pattern.compile("weir-benchmark|esper-|janino|commons-compiler|antlr4-runtime|slf4j-api");

    @Option(names = "--rounds", description = "How often each command is run.")
    int rounds = 5;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ColdStartBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        Path file =
                Files.writeString(folder.resolve("events.csv"), "ts,vehicle,speed\n2024-05-01T00:00:00Z," + ROW + "\n");
        Path archive = folder.resolve("esper.jsa");
        Stream.of(folder, file, archive).forEach(path -> path.toFile().deleteOnExit());
        esper("", "-XX:ArchiveClassesAtExit=" + archive).rehearse();
        TimedCommand weir = new TimedCommand("Weir", TimedCommand.weir(), "run", "-e", """
                CREATE STREAM events (ts TIMESTAMP, vehicle STRING, speed DOUBLE) ORDER BY ts WITH (path = '%s');
                SELECT vehicle, speed FROM events WHERE speed > 30""".formatted(file));
        weir.rehearse();
        List<TimedCommand> commands = List.of(
                weir,
                esper("Esper", "-Xshare:auto"),
                esper("Esper, with a class-data archive", "-XX:SharedArchiveFile=" + archive));
        for (int round = 0; round < rounds; round++) {
            for (TimedCommand command : commands) {
                List<String> rows = command.run();
                if (!rows.equals(List.of(ROW))) {
                    throw new IllegalStateException(command.title + " printed " + rows);
                }
            }
        }
        var table =
                new StringBuilder(MarkdownTable.header(List.of("process", "seconds", "processor seconds", "÷ Weir's")));
        for (TimedCommand command : commands) {
            table.append(MarkdownTable.row(List.of(
                    command.title,
                    MarkdownTable.spread(command.untilFirstRow, 1),
                    MarkdownTable.figure(MarkdownTable.median(command.processorSeconds)),
                    MarkdownTable.figure(
                            MarkdownTable.median(command.untilFirstRow) / MarkdownTable.median(weir.untilFirstRow)))));
        }
        System.out.printf("To the first row: median (least–most). %s%n%n%s", MarkdownTable.machine(), table);
        return 0;
    }

    private static TimedCommand esper(String title, String sharing) {
        String jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> ESPERS_JARS
                        .matcher(Path.of(jar).getFileName().toString())
                        .lookingAt())
                .collect(joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new TimedCommand(
                title,
                java,
                sharing,
                "-XX:+UseParallelGC",
                "-XX:-UsePerfData",
                "-cp",
                jars,
                EsperColdStart.class.getName());
    }
}
