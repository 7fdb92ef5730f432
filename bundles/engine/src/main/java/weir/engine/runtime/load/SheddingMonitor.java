package weir.engine.runtime.load;

/** What a step that sheds reads and reports to: the gauge of the stream that its rows come from, and a meter of its own. */
public record SheddingMonitor(InputLoadGauge gauge, ShedRowCounter counter) {
    /** For a step that no stream feeds. */
    public static SheddingMonitor detached() {
        return new SheddingMonitor(new InputLoadGauge(new StreamLoad(shed -> {}), false), new ShedRowCounter());
    }
}
