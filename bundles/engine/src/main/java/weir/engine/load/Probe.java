package weir.engine.load;

/** What a step that sheds reads and reports to: the gauge of the stream that its rows come from, and a meter of its own. */
public record Probe(Gauge gauge, Meter meter) {
    /** For a step that no stream feeds. */
    public static Probe detached() {
        return new Probe(new Gauge(new StreamLoad(shed -> {}), false), new Meter());
    }
}
