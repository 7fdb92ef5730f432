package weir.engine.runtime.intake.reader;

import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Finds the row of a finite input whose time has made the most others late. */
public final class LateRowDiagnosis {
    /** @param late how many rows were late while the watermark stood where this row had moved it */
    private record WatermarkJump(String origin, long position, long time, long late) {
        static final WatermarkJump NONE = new WatermarkJump("", 0, 0, 0);
    }

    private WatermarkJump current = WatermarkJump.NONE;
    private volatile WatermarkJump worst = WatermarkJump.NONE;

    void moved(String origin, long position, long time) {
        current = new WatermarkJump(origin, position, time, 0);
    }

    void countLate() {
        current = new WatermarkJump(current.origin, current.position, current.time, current.late + 1);
        if (current.late > worst.late && current.position > 0) {
            worst = current;
        }
    }

    /** Words to add to the summary, or none if no row has made several late. Any thread may ask. */
    String describe(LongFunction<String> shown) {
        WatermarkJump jump = worst;
        return jump.late < 2
                ? ""
                : String.format(
                        Locale.ROOT,
                        ". %,d were late because line %d%s moved the watermark with its time %s",
                        jump.late,
                        jump.position,
                        jump.origin.isEmpty() ? "" : " of " + jump.origin,
                        shown.apply(jump.time));
    }

    public void save(StateWriter out) {
        for (WatermarkJump jump : List.of(current, worst)) {
            out.writeString(jump.origin);
            out.writeLong(jump.position);
            out.writeLong(jump.time);
            out.writeLong(jump.late);
        }
    }

    public void restore(StateReader in) {
        current = read(in);
        worst = read(in);
    }

    private static WatermarkJump read(StateReader in) {
        return new WatermarkJump(in.readString(), in.readLong(), in.readLong(), in.readLong());
    }
}
