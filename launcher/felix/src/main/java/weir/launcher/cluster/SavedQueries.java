package weir.launcher.cluster;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import weir.api.cluster.ClusterPlanner;
import weir.api.engine.Query;
import weir.api.problem.ScriptException;

/** The queries whose state the data folder of a job on Flink holds. */
public record SavedQueries(int shards, List<String> fingerprints) {
    /** Empty if the folder tells of none. The job itself reports one that cannot be read. */
    public static Optional<SavedQueries> in(Path folder) {
        var note = new Properties();
        try (Reader text = Files.newBufferedReader(folder.resolve(ClusterRunner.NOTE))) {
            note.load(text);
            return Optional.of(new SavedQueries(
                    Integer.parseInt(note.getProperty("shards", "")),
                    List.of(note.getProperty("fingerprint", "").split(",", -1))));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    public boolean areAmong(List<Query> queries, ClusterPlanner planner) {
        var missing = new HashSet<>(fingerprints);
        for (Query query : queries) {
            try {
                missing.remove(planner.divide(query, shards).fingerprint());
            } catch (ScriptException cannotRunThere) {
                // Then it has saved nothing.
            }
        }
        return missing.isEmpty();
    }
}
