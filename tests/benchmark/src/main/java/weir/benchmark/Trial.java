package weir.benchmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One engine on one query, in a JVM of its own, so that no engine's profile or garbage slows another. */
record Trial(Contender.Name engine, Workload workload, int minutes, int warmUpSeconds, int passes) {
    private static final String RATE = "events a second: ";

    /** What the peers' libraries say at every start. */
    private static final Pattern CHATTER = Pattern.compile("SLF4J: |ANTLR (Tool|Runtime) version ");

    /**
     * Gives each timed pass's events a second.
     *
     * @throws IOException if the engine failed or gave a wrong result, which it has then told of
     */
    List<Double> fork(List<String> javaOptions) throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(javaOptions);
        command.add("-Dweir.home=" + System.getProperty("weir.home"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Trial.class.getName()));
        Stream.of(engine.name(), workload, minutes, warmUpSeconds, passes)
                .map(String::valueOf)
                .forEach(command::add);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        var rates = new ArrayList<Double>();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            output.lines().forEach(line -> {
                if (line.startsWith(RATE)) {
                    rates.add(Double.valueOf(line.substring(RATE.length())));
                } else if (!CHATTER.matcher(line).lookingAt()) {
                    System.err.println(line);
                }
            });
        }
        if (process.waitFor() != 0) {
            throw new IOException(engine + " failed on " + workload);
        }
        return rates;
    }

    public static void main(String[] arguments) {
        try {
            new Trial(
                            Contender.Name.valueOf(arguments[0]),
                            Workload.valueOf(arguments[1]),
                            Integer.parseInt(arguments[2]),
                            Integer.parseInt(arguments[3]),
                            Integer.parseInt(arguments[4]))
                    .run();
        } catch (Exception failure) {
            failure.printStackTrace(System.err);
            System.exit(1);
        }
    }

    private void run() throws Exception {
        var events = new Events(minutes);
        Digest expected = new Expected(events).of(workload);
        try (Contender contender = engine.start(events)) {
            // This moves the input to the old generation, where no timed collection has to copy it.
            System.gc();
            double warmed = 0;
            while (warmed < warmUpSeconds) {
                warmed += seconds(contender, expected);
            }
            for (int pass = 0; pass < passes; pass++) {
                System.out.println(RATE + events.size / seconds(contender, expected));
            }
        }
    }

    private double seconds(Contender contender, Digest expected) throws Exception {
        var results = new Digest();
        Contender.Pass pass = contender.prepare(workload, results);
        long start = System.nanoTime();
        pass.feed().run();
        long elapsed = System.nanoTime() - start;
        pass.undeploy().run();
        if (!results.matches(expected)) {
            throw new IllegalStateException(engine + " gave " + results + ", and a plain loop gives " + expected);
        }
        return elapsed / 1e9;
    }
}
