package weir.engine.runtime.intake;

import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Finds the row of a finite input whose time has made the most others late. */
final class LateRowDiagnosis {
    /** @param late how many rows were late while the watermark stood where this row had moved it */
    private record Mover(String origin, long position, long time, long late) {
        static final Mover NONE = new Mover("", 0, 0, 0);
    }

    private Mover current = Mover.NONE;
    private volatile Mover worst = Mover.NONE;

    void moved(String origin, long position, long time) {
        current = new Mover(origin, position, time, 0);
    }

    void countLate() {
        current = new Mover(current.origin, current.position, current.time, current.late + 1);
        if (current.late > worst.late && current.position > 0) {
            worst = current;
        }
    }

    /** Words to add to the summary, or none if no row has made several late. Any thread may ask. */
    String describe(LongFunction<String> shown) {
        Mover mover = worst;
        return mover.late < 2
                ? ""
                : String.format(
                        Locale.ROOT,
                        ". %,d were late because line %d%s moved the watermark with its time %s",
                        mover.late,
                        mover.position,
                        mover.origin.isEmpty() ? "" : " of " + mover.origin,
                        shown.apply(mover.time));
    }

    void save(StateWriter out) {
        for (Mover mover : List.of(current, worst)) {
            out.writeString(mover.origin);
            out.writeLong(mover.position);
            out.writeLong(mover.time);
            out.writeLong(mover.late);
        }
    }

    void restore(StateReader in) {
        current = read(in);
        worst = read(in);
    }

    private static Mover read(StateReader in) {
        return new Mover(in.readString(), in.readLong(), in.readLong(), in.readLong());
    }
}
