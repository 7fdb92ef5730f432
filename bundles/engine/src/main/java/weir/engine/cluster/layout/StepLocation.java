package weir.engine.cluster.layout;

/**
 * Where a step runs.
 *
 * @param stage 0 for the readers
 * @param divided whether there are several tasks: a stream's readers, or a stage's shards
 * @param stream the one that is divided among its readers, or else the empty text. All other streams share one reader
 */
public record StepLocation(int stage, boolean divided, String stream) {
    public static final StepLocation MAIN_READER = new StepLocation(0, false, "");

    public static StepLocation readersOf(String stream) {
        return new StepLocation(0, true, stream);
    }

    public static StepLocation of(int stage, boolean divided) {
        return new StepLocation(stage, divided, "");
    }
}
