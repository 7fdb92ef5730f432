package weir.api.window;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.plugin.Plugin;
import weir.api.plugin.Surroundings;
import weir.api.problem.ScriptException;

/** What {@code [name(arguments)]} means. Implement {@link TimeWindow} or {@link RowWindow}, and publish it as this. */
@ConsumerType
public interface WindowKind extends Plugin {
    /**
     * The window to put in the plan: this one, unless the arguments show that another is meant. Afterwards, the engine
     * refuses a duration in ticks on a clock's time, and one with a unit on logical time.
     *
     * @throws ScriptException for arguments that are of the right kinds but make no sense
     */
    default WindowCall bind(Arguments arguments, Surroundings surroundings) {
        return new WindowCall(describe().name(), arguments.values());
    }
}
