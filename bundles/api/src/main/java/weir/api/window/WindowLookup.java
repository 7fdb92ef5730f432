package weir.api.window;

import org.osgi.annotation.versioning.ProviderType;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.operator.Reach;
import weir.api.plugin.PluginLookup;
import weir.api.time.Span;

/** Tells what the windows of a plan do. A query counts as using those that are looked up for it. */
@ProviderType
public interface WindowLookup {
    /** @param context one that the engine gave to an operator or a planning plug-in. Each of those is also a window lookup */
    static WindowLookup of(PluginLookup context) {
        return (WindowLookup) context;
    }

    /** The arithmetic of a {@link WindowStep.Shape#TIMED} window. */
    Slicing slicing(WindowCall window);

    /** The kind of any other window. */
    RowWindow rowWindow(WindowCall window);

    default RowWindow.Policy policy(WindowCall window) {
        return rowWindow(window).policy(window.arguments());
    }

    default Reach reach(WindowCall window) {
        return rowWindow(window).reach(window.arguments());
    }

    /** The length of a timed window. Where lengths vary, as those of months do, it is that at the start of 1970. */
    default long lengthOf(WindowCall window) {
        Span span = slicing(window).windowEndingAfter(0);
        return span.end() - span.start();
    }
}
