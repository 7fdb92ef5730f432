package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellIT {
    @Test
    void pipedCommandsShareOneCatalog(@TempDir Path folder) throws Exception {
        Files.copy(Build.DATA.resolve("cars.csv"), folder.resolve("cars.csv"));
        Path script = Files.writeString(folder.resolve("cars.cql"), Build.CARS);

        Call call = Call.of(Call.command("shell"), """
                weir:load '%s'
                weir:cql "CREATE QUERY total AS SELECT SUM(speed) AS speeds FROM cars"
                weir:cql
                SELECT UPPER(car) || '$!' AS shout FROM cars
                WHERE speed > 45;
                exit
                weir:queries
                """.formatted(script));

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out())
                .containsSubsequence("speeds", "120", "shout", "A$!")
                .containsPattern("total +ended");
    }

    @Test
    void aBundleInstalledByFelixsOwnCommandIsListed() throws Exception {
        Call call = Call.of("shell", "-c", "felix:start '" + Build.SHIFTS_BUNDLE.toUri() + "'; weir:plugins window");

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out()).containsPattern("window +shift +shifts").contains("weir.windows");
    }

    @Test
    void aFailedCommandEndsAScriptWithItsStatus() throws Exception {
        Call.of(Call.command("shell"), "weir:cql \"SELECT a FROM nowhere\"\nweir:plugins\n")
                .assertFailed(2, "nowhere");
    }
}
