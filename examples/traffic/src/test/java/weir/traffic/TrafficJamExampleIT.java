package weir.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrafficJamExampleIT {
    private static final int DRAWS = 10_000;

    @Test
    void theChanceOfAJamIsThatOfSimulatedSpeedometers() throws IOException, InterruptedException {
        Map<List<Object>, Object> reported = TrafficExampleRunner.rowsOf("jams.cql").stream()
                .collect(Collectors.toMap(row -> row.subList(0, 2), row -> row.get(5)));
        var random = new SplittableRandom(1);
        Map<List<Object>, List<Double>> speeds = speedsByWindowAndSection();
        speeds.forEach((key, measured) -> {
            long jams = IntStream.range(0, DRAWS)
                    .filter(draw -> measured.stream()
                                    .mapToDouble(speed -> random.nextGaussian(speed, 8))
                                    .sum()
                            < 35.0 * measured.size())
                    .count();
            assertThat((Double) reported.getOrDefault(key, 0.0))
                    .as("%s", key)
                    .isCloseTo((double) jams / DRAWS, within(0.02));
        });
        assertThat(speeds.keySet()).containsAll(reported.keySet());
        assertThat(reported.values()).anyMatch(chance -> (Double) chance > 0.05 && (Double) chance < 0.95);
    }

    private static Map<List<Object>, List<Double>> speedsByWindowAndSection() throws IOException {
        List<String[]> sections = cellsOf("sections.csv");
        var speeds = new LinkedHashMap<List<Object>, List<Double>>();
        for (String[] message : cellsOf("messages.csv")) {
            long window = Instant.parse(message[0]).toEpochMilli() / 10_000 * 10_000;
            double longitude = Double.parseDouble(message[7]);
            for (String[] section : sections) {
                if (!message[4].isEmpty()
                        && longitude >= Double.parseDouble(section[2])
                        && longitude < Double.parseDouble(section[3])) {
                    speeds.computeIfAbsent(List.of(window, Long.parseLong(section[1])), key -> new ArrayList<>())
                            .add(Double.parseDouble(message[4]));
                }
            }
        }
        return speeds;
    }

    private static List<String[]> cellsOf(String file) throws IOException {
        return Files.readAllLines(Path.of(file)).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
    }
}
