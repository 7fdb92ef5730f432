package weir.engine.cluster.layout;

/**
 * Where a step runs.
 *
 * @param stage 0 for the readers
 * @param divided whether there are several tasks: a stream's readers, or a stage's shards
 * @param stream the one that is divided among its readers, or else the empty text. All other streams share one reader
 */
public record ClusterStepLocation(int stage, boolean divided, String stream) {
    public static final ClusterStepLocation MAIN_READER = new ClusterStepLocation(0, false, "");

    public static ClusterStepLocation readersOf(String stream) {
        return new ClusterStepLocation(0, true, stream);
    }

    public static ClusterStepLocation of(int stage, boolean divided) {
        return new ClusterStepLocation(stage, divided, "");
    }
}
