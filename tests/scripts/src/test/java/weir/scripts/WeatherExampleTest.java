package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.plugin.Options;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.kit.Outcome;

class WeatherExampleTest {
    @Test
    void aGeneratedFileInTheSameFormShowsItsGapAndItsGale(@TempDir Path folder) {
        var file = new StringBuilder("origin,year,temp,dewp,wind_speed,wind_gust,pressure,time_hour\n");
        for (String airport : List.of("EWR", "JFK", "LGA")) {
            for (int hour = 0; hour < 48; hour++) {
                if (!(airport.equals("JFK") && hour == 30)) {
                    file.append("%s,2013,40,30,%d,NA,1012,%s\n"
                            .formatted(
                                    airport,
                                    airport.equals("EWR") && hour == 27 ? 1000 : 10,
                                    Instant.parse("2013-01-01T05:00:00Z").plusSeconds(3600L * hour)));
                }
            }
        }
        StockWorkbench.write(folder.resolve("w.csv"), file.toString());
        Script script =
                ScriptFile.read(StockWorkbench.ROOT.resolve("examples/weather/doubtful-days.cql"), Options.NONE);
        Outcome outcome = StockWorkbench.STOCK.run(
                session -> session.prepare(
                        script, Map.of("weather", folder.resolve("w.csv").toString())),
                Map.of());
        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.csv().lines())
                .containsExactly(
                        "day,origin,temp,error,wind,status,missing,filled,sound",
                        "2013-01-02T00:00:00-05:00,EWR,40,1,1000,COMPLETE,0,1,0.75",
                        "2013-01-02T00:00:00-05:00,JFK,40,1,10,PARTIAL,1,1,1");
    }
}
