package weir.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.benchmark.engines.BenchmarkEngineVariant;

/** A main class in a JVM of its own, so that no engine's profile or garbage slows another. */
public record ForkedJvm(Class<?> main, BenchmarkEngineVariant engine, List<String> javaOptions) {
    private static final String ANSWER = "answer: ";

    private static final List<String> HEAP =
            List.of("-XX:+UseParallelGC", "-Xms6g", "-Xmx6g", "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages");

    /** What the peers' libraries say at every start. */
    private static final Pattern CHATTER = Pattern.compile("SLF4J|ANTLR (Tool|Runtime) version ");

    /** Works out the answers. */
    @FunctionalInterface
    public interface ForkedWork {
        List<Double> answers() throws Exception;
    }

    /**
     * @param arguments those that follow the engine's name
     * @throws IOException with the reason, if it failed
     */
    public List<Double> call(Object... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        command.add("-Xmn" + engine.youngGeneration());
        command.addAll(javaOptions);
        command.add("-Dweir.home=" + System.getProperty("weir.home"));
        command.addAll(List.of("-cp", classPath(), main.getName(), engine.name()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        var answers = new ArrayList<String>();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            output.lines().forEach(line -> {
                if (line.startsWith(ANSWER)) {
                    answers.add(line.substring(ANSWER.length()));
                } else if (!CHATTER.matcher(line).lookingAt()) {
                    System.err.println(line);
                }
            });
        }
        if (process.waitFor() != 0) {
            throw new IOException(answers.isEmpty() ? "its JVM failed" : answers.get(answers.size() - 1));
        }
        return answers.stream().map(Double::valueOf).toList();
    }

    /** Flink packs its own version of Janino, which the one that Esper needs would hide. */
    private String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> !jar.contains(
                        engine == BenchmarkEngineVariant.FLINK || engine == BenchmarkEngineVariant.ON_FLINK
                                ? "janino"
                                : "flink"))
                .collect(joining(File.pathSeparator));
    }

    /** The other side, which ends the JVM whatever threads an engine has left. */
    public static void answer(ForkedWork work) {
        try {
            work.answers().forEach(answer -> System.out.println(ANSWER + answer));
            System.exit(0);
        } catch (Exception failure) {
            failure.printStackTrace(System.err);
            System.out.println(ANSWER + Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
            System.exit(1);
        }
    }
}
