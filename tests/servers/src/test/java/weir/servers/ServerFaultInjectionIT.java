package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A whole server under bad rows, refusing sinks, redeployments and kills. The properties {@code rounds} and {@code seed} say how long. */
class ServerFaultInjectionIT {
    private static final int FAULTS_PER_ROUND = 6;
    private static final int ROUNDS_PER_FOLDER = 5;

    @Test
    void everyAcknowledgedRowIsInAResultOrSetAside(@TempDir Path folder) throws Exception {
        var reasons = new TreeMap<String, Long>();
        var faults = new TreeMap<String, Integer>();
        try (var database = new PostgresServer()) {
            database.execute("CREATE ROLE writer LOGIN PASSWORD '" + PostgresServer.PASSWORD + "';"
                    + "GRANT CREATE ON SCHEMA public TO writer; GRANT CREATE ON DATABASE postgres TO writer");
            long seed = Long.getLong("seed", 0);
            for (int left = Integer.getInteger("rounds", 3); left > 0; left -= ROUNDS_PER_FOLDER, seed++) {
                Path own = Files.createDirectory(folder.resolve("seed-" + seed));
                try (var scenario = new ServerFaultScenario(seed, own, database)) {
                    play(scenario, seed, Math.min(left, ROUNDS_PER_FOLDER))
                            .forEach((reason, rows) -> reasons.merge(reason, rows, Long::sum));
                    scenario.events.forEach(event -> faults.merge(event, 1, Integer::sum));
                }
            }
        }
        System.out.println("faults: " + faults + "\nset aside: " + reasons);
        assertThat(reasons).containsKeys("failed", "refused");
    }

    private static Map<String, Long> play(ServerFaultScenario scenario, long seed, int rounds) {
        try {
            Map<String, Long> setAside = Map.of();
            for (int round = 0; round < rounds; round++) {
                for (int fault = 0; fault < FAULTS_PER_ROUND; fault++) {
                    scenario.disturb();
                }
                setAside = scenario.balance();
                scenario.events.add("balanced");
            }
            return setAside;
        } catch (Exception | AssertionError failure) {
            throw new AssertionError(
                    "seed " + seed + ", after " + scenario.events + ". The log is\n" + scenario.server.log(), failure);
        }
    }
}
