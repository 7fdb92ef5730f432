package weir.engine.io;

/** A source whose records wait in the process before they are read. */
public interface Queueing {
    /** When the oldest of the records that were last read came in, by {@link System#nanoTime}. */
    long lastArrival();
}
